#include "ir/decoder.hpp"

#include "ir/simplify.hpp"

namespace pzsim::ir {

DecodedInstruction Decoder::decode(uint32_t word, uint32_t pc) {
    word = set_.own_bits(word);
    const InstructionSet::Entry* entry = set_.find(word);
    if (entry == nullptr) {
        DecodedInstruction illegal = trapping(PZ_TRAP_ILLEGAL_INSTRUCTION, word, pc);
        illegal.length = set_.length_of(word);
        illegal.word = word;
        return illegal;
    }
    const pz_instruction& record = entry->encoding.record();
    const Encoding::Values values = entry->encoding.values(word, pc);
    const pz_operands operands = entry->encoding.operands(word, pc, values);
    record.semantics(recorder_.begin(set_.scope_of(*entry)), &operands);
    DecodedInstruction result{recorder_.finish(record.mnemonic), pc, operands.length, word, {}, &record,
                              &set_.extension_of(*entry)};
    for (size_t n = 0; n < values.size(); ++n) result.operands[n] = uint8_t(std::min<uint32_t>(values[n], UINT8_MAX));
    result.is_illegal_in_slot = set_.core().delay_slot_bytes > 0 && jump_of(result.program) != nullptr;
    result.has_delay_slot =
        result.is_illegal_in_slot && record.timing >= PZ_TIMING_BRANCH && record.timing <= PZ_TIMING_INDIRECT_JUMP;
    return result;
}

DecodedInstruction Decoder::trapping(pz_trap trap, uint32_t detail, uint32_t pc) {
    uop::Builder{recorder_.begin(set_.core_scope())}.trap(trap, detail);
    return {recorder_.finish(set_.core().name), pc};
}

} // namespace pzsim::ir
