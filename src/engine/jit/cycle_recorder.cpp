#include "engine/jit/cycle_recorder.hpp"

#include "ir/simplify.hpp"

namespace pzsim::jit {

bool CycleRecorder::is_too_long() const {
    return ops_.size() >= ir::max_program_ops;
}

// Equal computations share a handle, so a question that is asked twice gets one answer.
Word CycleRecorder::add(const MicroOp& op) {
    if (is_too_long()) return {this, 0};
    const size_t earlier_ops = ops_.size();
    const ValueId value = ir::append(ops_, op);
    if (value < earlier_ops || ir::is_table_access(op.opcode)) return {this, value};
    const auto first = ValueId(std::ranges::find(ops_, ops_[value]) - ops_.begin());
    if (first != value) ops_.pop_back();
    return {this, first};
}

Word CycleRecorder::compute(Opcode opcode, Word a, Word b, Word c) {
    MicroOp op{opcode, 32, 0, 1, {ValueId(a.handle)}};
    if (opcode != Opcode::CountLeadingZeros) op.input[op.input_count++] = ValueId(b.handle);
    if (opcode == Opcode::Select) op.input[op.input_count++] = ValueId(c.handle);
    return add(op);
}

Word CycleRecorder::operand(const InstructionTiming& instruction, ValueId value) {
    if (const auto known = operands_.find({instruction.pc, value}); known != operands_.end()) return known->second;
    MicroOp op = instruction.sources[value];
    for (ValueId& input : op.inputs()) input = ValueId(operand(instruction, input).handle);
    return operands_[{instruction.pc, value}] = add(op);
}

Word CycleRecorder::read(Table table, Word index) {
    return add({Opcode::ReadTable, 32, 4, 1, {ValueId(index.handle)}, uint32_t(table)});
}

void CycleRecorder::write(Table table, Word index, Word value) {
    writes_tables_ = true;
    add({Opcode::WriteTable, 32, 4, 2, {ValueId(index.handle), ValueId(value.handle)}, uint32_t(table)});
}

bool CycleRecorder::decide(Word bit, Question question) {
    if (const auto fixed = ir::constant_value(ops_, ValueId(bit.handle))) return *fixed != 0;
    if (const auto given = given_.find(bit.handle); given != given_.end()) return given->second;
    if (const size_t position = given_.size(); position < answers_.size())
        return given_[bit.handle] = answers_[position];
    if (!open_question_) {
        open_question_ = question;
        open_condition_ = ValueId(bit.handle);
    }
    return usual_answer(question).value_or(true);
}

const InstructionTiming& CycleRecorder::peek(uint32_t pc) {
    CachedInstruction* found = code_.find_peeked(pc);
    met_undecoded_code_ |= found == nullptr && !open_question_;
    if (found == nullptr) return next_.timing;
    code_.note_dependence(*found);
    return found->timing;
}

std::optional<bool> CycleRecorder::answer_about(ValueId value) const {
    const auto copy = operands_.find({next_.pc, value});
    const auto given = copy == operands_.end() ? given_.end() : given_.find(copy->second.handle);
    return given == given_.end() ? std::nullopt : std::optional{given->second};
}

ir::Program CycleRecorder::program() const {
    if (!open_question_ && !writes_tables_) return {};
    ir::Program ops = ops_;
    if (open_question_) {
        for (MicroOp& op : ops)
            if (op.opcode == Opcode::WriteTable) op = ir::constant(0);
        ops.push_back({Opcode::JumpIf, 32, 0, 1, {open_condition_}});
    }
    ir::remove_dead_ops(ops);
    return ops;
}

RecordedCycle record_cycle(const Pipeline& pipeline, CodeCache& code, const CachedInstruction& next,
                           PipelineState& state, const Answers& answers) {
    CycleRecorder recorder{code, next, answers};
    const Stall cause = pipeline.tick(state, next.timing, recorder);
    if (recorder.is_too_long()) return {RecordedCycle::TooLong};
    if (recorder.met_undecoded_code()) return {RecordedCycle::Undecoded};

    const std::optional<Question> question = recorder.open_question();
    RecordedCycle cycle{question                   ? RecordedCycle::Asks
                        : cause == Stall::None     ? RecordedCycle::Executes
                        : recorder.writes_tables() ? RecordedCycle::WritesTables
                                                   : RecordedCycle::Waits,
                        recorder.take_events(), recorder.program(), question.value_or(Question::End)};
    cycle.cost.cycles = 1;
    if (cause != Stall::None) ++cycle.cost.counts[size_t(cause)];
    if (next.timing.flow != InstructionTiming::Flow::Onward)
        cycle.jumps = recorder.answer_about(next.timing.jump_condition);
    return cycle;
}

} // namespace pzsim::jit
