// Finds the peak use of the first stack that the guest makes a frame on.
//
// It keeps a mark at the lowest stack pointer so far, which only a new frame that crosses the mark can move. So a
// switch to another stack moves nothing, and translated code needs one comparison for each frame.
#pragma once

#include "ir/decoder.hpp"
#include "machine/memory.hpp"

namespace pzsim {

class Archive;

// Empty unless the instruction may make a frame. Otherwise it ends in a TrapIf that holds if the frame would cross the
// mark: translated code then backs out. `word_before` is what precedes the instruction in memory.
ir::Program stack_guard(const ir::InstructionSet& set, const ir::DecodedInstruction& instruction, uint32_t word_before);

class StackMeter {
public:
    explicit StackMeter(const Memory& memory) : memory_(memory) {}

    // After an instruction that has a guard.
    void note(uint32_t old_pointer, uint32_t new_pointer);
    uint32_t peak_bytes() const;

    void archive(const Archive& archive);

private:
    uint32_t mark() const;

    const Memory& memory_;
    std::optional<uint32_t> top_;
};

} // namespace pzsim
