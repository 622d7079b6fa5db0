#include "engine/reference/record_maker.hpp"

namespace pzsim {
namespace {

constexpr unsigned hash_bits = 14;
constexpr uint8_t machine_mode = 3;

} // namespace

void note_access(InstructionRecord& record, const Memory& memory, Address address, unsigned bytes, uint64_t value,
                 bool is_store) {
    if ((record.mem_rmask | record.mem_wmask) == 0) record.mem_addr = address;
    const uint32_t offset = address - record.mem_addr;
    if (offset > sizeof record.mem_rdata - bytes) return;
    (is_store ? record.mem_wmask : record.mem_rmask) |= ((1U << bytes) - 1) << offset;
    memory.write_guest(reinterpret_cast<uint8_t*>(is_store ? record.mem_wdata : record.mem_rdata) + offset, bytes,
                       value);
}

RecordMaker::Registers RecordMaker::registers_of(const CachedInstruction& instruction) const {
    const Core& core = system_.spec.core();
    const std::span<const pz_operand> operands = ir::operands_of(*instruction.record->format);
    Registers result{instruction.word};
    for (const pz_operand& operand : operands) {
        if (operand.file != 0 || (operand.letter != 'a' && operand.letter != 'b')) continue;
        (operand.letter == 'a' ? result.first : result.second) =
            instruction.operands[size_t(&operand - operands.data())];
    }
    // A short instruction leaves its first source unnamed: that is its destination, or the stack pointer.
    const bool names_first = result.first.has_value();
    for (unsigned n = 0; n < core.register_names.size(); ++n) {
        if (instruction.writes.contains(n) && !result.result) result.result = uint8_t(n);
        if (names_first || !instruction.reads.contains(n)) continue;
        if (n != result.second || (!result.first && (n == result.result || n == core.stack_pointer)))
            result.first = uint8_t(n);
    }
    return result;
}

inline void RecordMaker::read(std::optional<uint8_t> number, uint8_t& address, uint32_t& value) const {
    if (!number) return;
    address = *number;
    value = uint32_t(system_.memory.read_state(registers_[*number].offset, 32));
}

InstructionRecord& RecordMaker::begin(const CachedInstruction& instruction) {
    instructions_ = system_.hart.instructions;
    // GCC would clear it with a string instruction, which is slow to start.
    static constexpr InstructionRecord blank{};
    std::memmove(&record_, &blank, sizeof blank);
    record_.valid = 1;
    record_.insn = instruction.word;
    record_.pc_rdata = instruction.pc;
    record_.intr = system_.first_trap.instructions == instructions_ ? 1 : 0;
    record_.mode = system_.protection.is_in_user_mode() ? 0 : machine_mode;
    result_.reset();
    if (instruction.record == nullptr) return record_;

    if (known_.empty()) known_.resize(size_t{1} << hash_bits);
    Registers& registers = known_[instruction.word * 0x9e37'79b1U >> (32 - hash_bits)];
    if (registers.word != instruction.word) registers = registers_of(instruction);
    read(registers.first, record_.rs1_addr, record_.rs1_rdata);
    read(registers.second, record_.rs2_addr, record_.rs2_rdata);
    result_ = registers.result;
    return record_;
}

const InstructionRecord& RecordMaker::finish(unsigned cycles_to_retire) {
    const bool has_trapped = system_.hart.instructions == instructions_;
    const bool has_ended = system_.end && system_.end->reason != StopReason::Reached;
    record_.order = system_.host.record_count++;
    record_.trap = has_trapped ? 1 : 0;
    record_.halt = has_ended ? 1 : 0;
    record_.pc_wdata = system_.hart.pc;
    record_.cycle =
        system_.hart.cycles - 1 + (has_trapped || has_ended ? 0 : system_.hart.wait_states + cycles_to_retire);
    if (!has_trapped) read(result_, record_.rd_addr, record_.rd_wdata);
    return record_;
}

} // namespace pzsim
