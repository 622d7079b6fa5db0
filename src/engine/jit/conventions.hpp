// Chooses the guest registers that stay in host registers from block to block.
#pragma once

#include "engine/jit/region.hpp"
#include "ir/instruction_set.hpp"

namespace pzsim::jit {

// Holds between regions, and within them outside loops.
Convention standard_convention(const ir::InstructionSet& instructions);

// Each loop keeps what it can of the convention around it, and takes in what it uses more.
void choose_conventions(Region& region, const Convention& standard);

} // namespace pzsim::jit
