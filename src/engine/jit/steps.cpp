#include "engine/jit/steps.hpp"

#include "ir/simplify.hpp"
#include "machine/delay_slot.hpp"

namespace pzsim::jit {
namespace {

constexpr int32_t longest_wait = 1000;

} // namespace

Step* Steps::at(CachedInstruction& next, StateId state) {
    if (Step* known = find({next.pc, state})) return known;
    Step* step = make(next, state, {});
    if (step == nullptr) return nullptr;
    if (++size_ > table_.size() / 2) {
        for (Step* chain : std::exchange(table_, std::vector<Step*>(4 * table_.size())))
            while (chain != nullptr) insert(*std::exchange(chain, chain->sibling));
    }
    insert(*step);
    return step;
}

Step* Steps::after_answer(const Step& question, bool answer) {
    return make(*question.instruction, question.point.state, question.answers.with(answer));
}

void Steps::insert(Step& step) {
    step.sibling = std::exchange(table_[bucket(step.point)], &step);
}

Step* Steps::make(CachedInstruction& next, StateId id, Answers answers) {
    Step step{.instruction = &next, .answers = answers, .point = {next.pc, id}};
    is_full_ = arena_.bytes() + states_.bytes() > most_bytes;
    if (is_full_) return nullptr;
    ops_.clear();
    const PipelineState& before = states_[id];
    if (next.spins || (before.slot.is_open() && next.is_illegal_in_slot)) return keep(step, {});

    RecordedCycle cycle = recorder_.record(next, id, answers);
    if (cycle.outcome == RecordedCycle::Undecoded) return nullptr;
    if (cycle.outcome == RecordedCycle::TooLong) return keep(step, {});
    add_code(cycle.program);
    if (cycle.outcome == RecordedCycle::Asks) {
        step.kind = Step::Ask;
        step.has_choice = true;
        step.question = cycle.question;
        return keep(step, {});
    }

    step.kind = cycle.outcome == RecordedCycle::Executes ? Step::Execute : Step::Wait;
    if (step.kind == Step::Execute) add_instruction(step, before);
    while (step.kind == Step::Wait && cycle.cost.cycles < longest_wait) {
        const RecordedCycle& following = recorder_.record(next, cycle.after, {});
        if (following.outcome != RecordedCycle::Waits) break;
        cycle.cost.add(following.cost);
        cycle.after = following.after;
    }
    step.span = uint16_t(cycle.cost.cycles);
    step.after = cycle.after;
    return keep(step, cycle.cost);
}

void Steps::add_instruction(Step& step, const PipelineState& state) {
    const CachedInstruction& instruction = *step.instruction;
    const ir::Ops program = instruction.program;
    ops_.insert(ops_.end(), instruction.bytecode.begin(), instruction.bytecode.end());
    const MicroOp* jump = ir::jump_of(program);
    step.has_target = jump != nullptr && !instruction.has_delay_slot && !ir::constant_value(program, jump->input[1]);
    step.has_choice = jump != nullptr && !ir::constant_value(program, jump->input[0]);
    step.is_service = instruction.needs_reference || instruction.changes_mode;
    step.moves_stack = instruction.moves_stack;
    if (state.slot.jump != DelaySlot::Jump::Computed) return;
    step.has_target = true;
    add_code(ir::Program{ir::constant(0),
                         {.opcode = Opcode::Read, .immediate = computed_target_offset},
                         {Opcode::JumpIf, 32, 0, 2, {0, 1}}});
}

void Steps::add_code(ir::Ops program) {
    if (program.empty()) return;
    const ir::Bytecode& code = compiler_.compile(program);
    ops_.insert(ops_.end(), code.begin(), code.end());
}

Step* Steps::keep(Step step, const Cost& cost) {
    std::array<Step::Count, counter_count> counts{};
    for (uint16_t n = 0; n < counter_count; ++n)
        if (cost.counts[n] != 0) counts[step.count_count++] = {n, uint16_t(cost.counts[n])};
    step.op_count = uint16_t(ops_.size());

    const size_t bytes = sizeof step + step.code().size_bytes() + step.counts().size_bytes();
    Step* const kept = new (arena_.allocate(bytes)) Step{step};
    void* const end = std::uninitialized_copy(ops_.begin(), ops_.end(), reinterpret_cast<ir::ByteOp*>(kept + 1));
    std::uninitialized_copy_n(counts.begin(), step.count_count, static_cast<Step::Count*>(end));
    code_.note_dependence(*step.instruction);
    return kept;
}

} // namespace pzsim::jit
