#include "machine/stack_meter.hpp"

#include "ir/simplify.hpp"
#include "machine/checkpoint/archive.hpp"

namespace pzsim {
namespace {

using ir::MicroOp;
using ir::Opcode;
using ir::ValueId;

// In the state block, whose registers are laid out from the other end.
constexpr uint64_t mark_offset = 0;

// What the program writes to the state at `offset`, if that is its first effect. Only writes follow, such as of flags.
const MicroOp* only_result(ir::Ops program, uint64_t offset) {
    const auto first = std::ranges::find_if(program, ir::has_effect, &MicroOp::opcode);
    const bool fits = first != program.end() && first->opcode == Opcode::Write && first->immediate == offset;
    return fits ? &program[first->input[0]] : nullptr;
}

} // namespace

ir::Program stack_guard(const ir::InstructionSet& set, const ir::DecodedInstruction& instruction,
                        uint32_t word_before) {
    const uint64_t pointer = set.registers()[set.core().stack_pointer].offset;
    const MicroOp* result = only_result(instruction.program, pointer);
    if (result == nullptr || result->input_count != 2) return {};
    const ValueId old_pointer = result->input[0];
    if (instruction.program[old_pointer] != MicroOp{.opcode = Opcode::Read, .immediate = pointer}) return {};
    const auto step =
        result->opcode == Opcode::Add ? ir::constant_value(instruction.program, result->input[1]) : std::nullopt;
    if (step && int32_t(*step) >= 0) return {};
    // The second half of "la sp, ADDRESS" makes no frame.
    ir::Decoder decoder{set};
    const ir::DecodedInstruction before = decoder.decode(word_before, instruction.pc - 4);
    const MicroOp* loaded = only_result(before.program, pointer);
    if (before.length == 4 && loaded != nullptr && loaded->opcode == Opcode::Constant) return {};

    ir::Program guard{instruction.program.begin(),
                      instruction.program.begin() + (result - instruction.program.data()) + 1};
    const auto new_pointer = ValueId(guard.size() - 1);
    const auto add = [&](MicroOp op) {
        guard.push_back(op);
        return ValueId(guard.size() - 1);
    };
    const auto compute = [&](Opcode opcode, ValueId a, ValueId b) { return add({opcode, 32, 0, 2, {a, b}}); };
    const ValueId mark = add({.opcode = Opcode::Read, .immediate = mark_offset});
    ValueId crosses = 0;
    if (step) {
        const ValueId room = compute(Opcode::Subtract, old_pointer, mark);
        crosses = compute(Opcode::LessUnsigned, room, add(ir::constant(uint32_t(-*step))));
    } else {
        const ValueId was_above = compute(Opcode::AtLeastUnsigned, old_pointer, mark);
        crosses = compute(Opcode::And, was_above, compute(Opcode::LessUnsigned, new_pointer, mark));
    }
    compute(Opcode::TrapIf, crosses, mark);
    return guard;
}

void StackMeter::note(uint32_t old_pointer, uint32_t new_pointer) {
    if (!top_) memory_.write_state(mark_offset, 32, *(top_ = old_pointer));
    if (old_pointer >= mark() && new_pointer < mark()) memory_.write_state(mark_offset, 32, new_pointer);
}

uint32_t StackMeter::peak_bytes() const {
    return top_ ? *top_ - mark() : 0;
}

void StackMeter::archive(const Archive& archive) {
    uint32_t lowest = mark();
    archive.number("lowest", lowest);
    memory_.write_state(mark_offset, 32, lowest);
    archive.optional("top", top_, [](const Archive& saved, uint32_t& top) { saved.number("address", top); });
}

uint32_t StackMeter::mark() const {
    return uint32_t(memory_.read_state(mark_offset, 32));
}

} // namespace pzsim
