// Where control goes after a delay slot. The pipeline's state says whether the next instruction lies in one, and holds
// a fixed target, so the JIT has a version of the slot for each way. A computed target waits in the state block.
#pragma once

#include "ir/simplify.hpp"
#include "machine/memory.hpp"
#include "pipeline/state.hpp"

namespace pzsim {

// Registers are laid out from the other end of the state block, and the stack meter has the word at 0.
constexpr uint64_t computed_target_offset = 4;

// Makes a jump that has a delay slot keep its target.
inline void keep_target(ir::Program& program) {
    const ir::ValueId target = ir::jump_of(program)->input[1];
    program.push_back({ir::Opcode::Write, 32, 0, 1, {target}, computed_target_offset});
}

// Of a slot whose jump is taken.
inline uint32_t target_after(const DelaySlot& slot, const Memory& memory) {
    return slot.jump == DelaySlot::Jump::Computed ? uint32_t(memory.read_state(computed_target_offset, 32))
                                                  : slot.target;
}

} // namespace pzsim
