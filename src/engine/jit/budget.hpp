// Decides where a region counts its cycles and where it tests its budget.
//
// A block that tests the budget pays in advance for the longest way to the next test, so translated code never runs
// past an event. A block owes whatever its first way in has not paid, so only joins and loops need to count at all.
#pragma once

#include "engine/jit/region.hpp"

namespace pzsim::jit {

// Sets `checks_budget` and `owed` of every block.
// There is a test in each loop, and about every `spacing` cycles.
void plan_budget(Region& region, int32_t spacing);

} // namespace pzsim::jit
