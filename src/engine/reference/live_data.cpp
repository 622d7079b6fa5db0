#include "engine/reference/live_data.hpp"

#include "ir/evaluate.hpp"
#include "machine/present_value.hpp"

namespace pzsim {

Word LiveData::compute(ir::Opcode opcode, Word a, Word b, Word c) {
    return constant(uint32_t(ir::evaluate_as<uint32_t>(opcode, a.handle, b.handle, c.handle)));
}

Word LiveData::operand(const InstructionTiming& instruction, ir::ValueId value) {
    return constant(uint32_t(present_value(system_, instruction.sources, value)));
}

bool LiveData::decide(Word bit, Question question) {
    next_->note_answer(question, bit.handle != 0);
    return bit.handle != 0;
}

} // namespace pzsim
