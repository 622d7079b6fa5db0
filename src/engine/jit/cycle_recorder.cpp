#include "engine/jit/cycle_recorder.hpp"

#include "ir/simplify.hpp"

namespace pzsim::jit {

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

uint32_t CycleRecorder::record_op(Opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
    if (opcode == Opcode::Constant) return add(ir::constant(a)).handle;
    MicroOp op{opcode, 32, 0, 1, {ValueId(a)}};
    if (opcode != Opcode::CountLeadingZeros) op.input[op.input_count++] = ValueId(b);
    if (opcode == Opcode::Select) op.input[op.input_count++] = ValueId(c);
    return add(op).handle;
}

std::optional<uint32_t> CycleRecorder::known_operand(Address pc, ValueId value) const {
    for (const Operand& known : operands_)
        if (known.pc == pc && known.value == value) return known.handle;
    return std::nullopt;
}

Word CycleRecorder::operand(const InstructionTiming& instruction, ValueId value) {
    if (const auto known = known_operand(instruction.pc, value)) return {this, *known};
    MicroOp op = instruction.sources[value];
    for (ValueId& input : op.inputs()) input = ValueId(operand(instruction, input).handle);
    const Word copy = add(op);
    operands_.push_back({instruction.pc, value, copy.handle});
    return copy;
}

Word CycleRecorder::read(Table table, Word index) {
    return add({Opcode::ReadTable, 32, 4, 1, {ValueId(index.handle)}, uint32_t(table)});
}

void CycleRecorder::write(Table table, Word index, Word value) {
    writes_tables_ = true;
    add({Opcode::WriteTable, 32, 4, 2, {ValueId(index.handle), ValueId(value.handle)}, uint32_t(table)});
}

std::optional<bool> CycleRecorder::answer_about(uint32_t handle) const {
    const auto position = size_t(std::ranges::find(answered_, handle) - answered_.begin());
    return position == answered_.size() ? std::nullopt : std::optional{answers_[position]};
}

bool CycleRecorder::decide(Word bit, Question question) {
    if (const auto fixed = ir::constant_value(ops_, ValueId(bit.handle))) return *fixed != 0;
    if (const auto given = answer_about(bit.handle)) return *given;
    if (answered_.size() < answers_.size()) {
        answered_.push_back(bit.handle);
        return answers_[answered_.size() - 1];
    }
    if (!open_condition_) {
        cycle_.question = question;
        open_condition_ = ValueId(bit.handle);
    }
    return usual_answer(question).value_or(true);
}

const InstructionTiming& CycleRecorder::peek(uint32_t pc) {
    CachedInstruction* found = code_.find_peeked(pc);
    met_undecoded_code_ |= found == nullptr && !open_condition_;
    if (found == nullptr) return next_->timing;
    code_.note_dependence(*found);
    return found->timing;
}

void CycleRecorder::finish_program() {
    if (open_condition_) {
        for (MicroOp& op : ops_)
            if (op.opcode == Opcode::WriteTable) op = ir::constant(0);
        ops_.push_back({Opcode::JumpIf, 32, 0, 1, {*open_condition_}});
    }
    ir::remove_dead_ops(ops_);
    cycle_.program = ops_;
}

const RecordedCycle& CycleRecorder::record(const CachedInstruction& next, StateId state, Answers answers) {
    next_ = &next;
    answers_ = answers;
    cycle_ = {};
    ops_.clear();
    operands_.clear();
    answered_.clear();
    open_condition_.reset();
    writes_tables_ = met_undecoded_code_ = false;

    states_.copy(state, state_);
    const Stall cause = pipeline_.tick(state_, next.timing, *this);
    const bool has_no_room = is_too_long() || (open_condition_ && answers.size() == Answers::capacity);
    cycle_.outcome = has_no_room            ? RecordedCycle::TooLong
                     : met_undecoded_code_  ? RecordedCycle::Undecoded
                     : open_condition_      ? RecordedCycle::Asks
                     : cause == Stall::None ? RecordedCycle::Executes
                     : writes_tables_       ? RecordedCycle::WritesTables
                                            : RecordedCycle::Waits;
    if (cycle_.outcome >= RecordedCycle::Undecoded) return cycle_;

    cycle_.after = open_condition_ ? state : states_.id_of(state_, state);
    cycle_.cost.cycles = 1;
    if (cause != Stall::None) ++cycle_.cost.counts[size_t(cause)];
    if (next.timing.flow != InstructionTiming::Flow::Onward)
        if (const auto condition = known_operand(next.pc, next.timing.jump_condition))
            cycle_.jumps = answer_about(*condition);
    if (open_condition_ || writes_tables_) finish_program();
    return cycle_;
}

const Cost& CycleRecorder::complete(PipelineState& state, const CachedInstruction& executed, bool jumped) {
    cycle_.cost = {};
    pipeline_.complete(state, executed.timing, jumped, *this);
    return cycle_.cost;
}

} // namespace pzsim::jit
