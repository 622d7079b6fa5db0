#pragma once

#include "engine/reference/interpreter.hpp"

namespace pzsim {

// What went wrong and what to do about it, for a user.
std::string describe_trap(const MachineSpec& spec, Trap trap);

} // namespace pzsim
