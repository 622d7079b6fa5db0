// What a user is told about a run that went wrong.
#pragma once

#include "analysis/source_map.hpp"
#include "machine/system.hpp"

namespace pzsim {

// The instruction, the backtrace and the general registers, as indented lines.
std::string describe_state(const System& system, const SourceMap& sources, const CallState& state);

// The guest's last trap for a fault, which went to its handler and may be the true cause of a bad end.
std::string describe_handled_fault(const System& system, const SourceMap& sources, const HandledFault& fault);

} // namespace pzsim
