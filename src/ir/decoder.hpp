// Turns an instruction's word into its micro-ops.
#pragma once

#include "ir/instruction_set.hpp"

namespace pzsim::ir {

struct DecodedInstruction : Recording {
    uint32_t pc = 0;
    uint32_t length = 0;
    uint32_t word = 0;
    std::array<uint8_t, PZ_MAX_OPERANDS> operands{}; // their values, or 255 for any greater
    // Both are null where there is no instruction; the program then traps.
    const pz_instruction* record = nullptr;
    const pz_extension* extension = nullptr;
    bool has_delay_slot = false;
    bool is_illegal_in_slot = false;
};

// A result's program lies in the decoder, and holds until the next call.
class Decoder {
public:
    explicit Decoder(const InstructionSet& set) : set_(set), recorder_(set.core(), set.registers()) {}

    DecodedInstruction decode(uint32_t word, uint32_t pc);
    DecodedInstruction trapping(pz_trap trap, uint32_t detail, uint32_t pc);

private:
    const InstructionSet& set_;
    Recorder recorder_;
};

} // namespace pzsim::ir
