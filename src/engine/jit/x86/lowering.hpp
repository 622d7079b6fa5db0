// What the register allocator and the emitter must know of a block in advance: which ops merge into one x86
// instruction, where each value is used, and which host register suits it.
#pragma once

#include "engine/jit/region.hpp"

namespace pzsim::jit::x86 {

struct ValuePlan {
    // Emitted as part of its only user: a comparison as flags, a load as a memory operand, a shift as a scaled index.
    bool is_fused = false;
    bool stays_in_carry_flag = false;
    bool is_stored_at_once = false; // of a Write: a likely exit will want it in the state block
    int8_t hint = none;
    ValueId last_use = 0;
    ValueId last_exit = 0;       // that must find it, as the content of a slot
    std::vector<ValueId> uses{}; // the positions that want it in a register, in order
};

// A fused input of an arithmetic op is its second. A CarryOut without inputs takes the flags of the sum before it, and
// such a Multiply the low half that the MultiplyHigh before it has left in the scratch register.
struct LoweredBlock {
    ir::Program ops; // after `length` of them, a Read for each pin that had none
    size_t length;
    std::vector<ValuePlan> plans;
    bool is_big_endian;
};

LoweredBlock lower(const Block& block, bool is_big_endian);

} // namespace pzsim::jit::x86
