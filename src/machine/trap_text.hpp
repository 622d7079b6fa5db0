#pragma once

#include "machine/system.hpp"

namespace pzsim {

// What went wrong at `pc` and what to do about it, for a user.
std::string describe_trap(const System& system, Trap trap, Address pc);

} // namespace pzsim
