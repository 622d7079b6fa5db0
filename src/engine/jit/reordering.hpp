// Passes that change the order of a block's micro-ops.
#pragma once

#include "engine/jit/region.hpp"

namespace pzsim::jit {

// Whether hoist() can compute the value from the registers as they are at the start of the block.
bool is_known_at_start(const ir::Program& ops, ValueId value);
// Moves these ops to the start of the block, in this order.
void hoist(ir::Program& ops, std::span<const ValueId> early);

// Cores without a carry flag find a carry by comparing a sum with a summand, and a wide product by multiplying twice.
// This brings such ops together, in the form in which the host does them at once.
void join_wide_arithmetic(ir::Program& ops);

// Compilers start loads early to fill the guest's pipeline, which takes more registers than the host has. If it
// helps, this computes each value only when it is needed.
void relieve_registers(ir::Program& ops, size_t registers);

} // namespace pzsim::jit
