#include "engine/reference/live_data.hpp"

#include "ir/evaluate.hpp"

namespace pzsim {

Word LiveData::compute(ir::Opcode opcode, Word a, Word b, Word c) {
    return constant(uint32_t(ir::evaluate_as<uint32_t>(opcode, a.handle, b.handle, c.handle)));
}

Word LiveData::operand(const InstructionTiming& instruction, ir::ValueId value) {
    return constant(uint32_t(evaluate(instruction.sources, value)));
}

uint64_t LiveData::evaluate(const ir::Program& program, ir::ValueId value) const {
    const ir::MicroOp& op = program[value];
    if (op.opcode == ir::Opcode::Constant) return op.immediate;
    if (op.opcode == ir::Opcode::Read) return system_.memory.read_state(op.immediate, op.bits);
    std::array<uint64_t, 4> inputs{};
    std::ranges::transform(op.inputs(), inputs.begin(), [&](ir::ValueId input) { return evaluate(program, input); });
    return ir::evaluate(op, inputs[0], inputs[1], inputs[2]);
}

bool LiveData::decide(Word bit, Question question) {
    next_->note_answer(question, bit.handle != 0);
    return bit.handle != 0;
}

} // namespace pzsim
