// What a user is told about a run that went wrong.
#pragma once

#include "analysis/backtrace.hpp"

namespace pzsim {

// The instruction, the backtrace and the general registers, as indented lines.
std::string describe_state(const System& system, Backtracer& backtracer, const CallState& state);

// The guest's last trap for a fault, which went to its handler and may be the true cause of a bad end.
std::string describe_handled_fault(const System& system, Backtracer& backtracer, const HandledFault& fault);

} // namespace pzsim
