#include "engine/jit/stepper.hpp"

namespace pzsim::jit {
namespace {

// A run that resumes within translated code soon comes to an entrance, so it should seldom make another.
constexpr unsigned resumptions_per_visit = 64;

// Only a choice needs many samples, and in much code each is a miss of the host's cache.
void sample(Step& step, const Effects& effects) {
    if (--step.samples > 0 && !step.has_choice) return;
    if (step.kind == Step::Execute) step.instruction->note_execution(effects.jumped, effects.accessed);
    if (step.kind == Step::Ask) step.instruction->note_answer(step.question, effects.jumped);
}

} // namespace

bool Stepper::heat_up(Step& entry, bool is_from_translated_code) const {
    if (entry.instruction->needs_reference) return false;
    const bool is_new_code = entry.instruction->translations == 0 && entry.heat == 0;
    entry.heat += is_from_translated_code ? resumptions_per_visit : 1;
    if (!is_new_code && entry.heat < resumptions_per_visit * hot_) return false;
    entry.heat = 1; // in case that it can't be translated
    entry.is_checked = false;
    entry.entrance = nullptr;
    return true;
}

Step* Stepper::find_afresh() {
    held_ = unknown;
    CachedInstruction* next = hot_instruction();
    return next == nullptr ? nullptr : step_for_hart(*next);
}

Step* Stepper::step_for_hart(CachedInstruction& next) {
    return steps_.at(next, held_ = states_.id_of(hart_.pipeline, last_put_));
}

CachedInstruction* Stepper::hot_instruction() const {
    CachedInstruction* next = system_.code.find(hart_.pc);
    const bool is_hot = next != nullptr && next->executions - next->earlier_executions >= hot_;
    return is_hot && system_.code.may_run(*next) ? next : nullptr;
}

Step* Stepper::find_step(Point point) {
    if (Step* known = steps_.find(point)) return known;
    CachedInstruction* next = hot_instruction();
    return next == nullptr ? nullptr : steps_.at(*next, point.state);
}

void Stepper::stand_at(Step& step) {
    move_to(step.point);
    last_ = step.answers.empty() ? &step : nullptr;
}

Step* Stepper::run(Step& first, uint64_t goal, uint64_t limit) {
    return system_.host.wants_records() ? run_steps<true>(&first, goal, limit) : run_steps<false>(&first, goal, limit);
}

template <bool MakesRecords>
Step* Stepper::run_steps(Step* step, uint64_t goal, uint64_t limit) {
    System& system = system_;
    Hart& hart = hart_;
    while (hart.cycles + step->span <= std::min(goal, system.next_event) && step->kind != Step::Reference) {
        const bool executes = step->kind == Step::Execute;
        hart.pc = step->point.pc;
        for (const Step::Count count : step->counts()) hart.counts[count.counter] += count.amount;
        if (MakesRecords && executes) reference_.begin_record(*step->instruction);
        const Effects& effects =
            step->is_service ? serve(*step) : reference_.interpret(step->code(), step->moves_stack);

        const bool jumped = effects.jumped;
        Step* next = step->next[jumped ? 1 : 0];
        if (step->has_target && next != nullptr && next->point.pc != effects.target) {
            next = steps_.find({effects.target, next->point.state});
            if (next != nullptr && (next->instruction->probed || !(next->is_entry || step->is_service))) next = nullptr;
        }
        if (next == nullptr || effects.trap || is_upset_ || must_stop()) {
            next = leave(*step, effects);
        } else {
            hart.cycles += step->kind == Step::Ask ? 0 : step->span;
            hart.instructions += executes ? 1 : 0;
            for (unsigned events = step->events[jumped ? 1 : 0]; events != 0; events &= events - 1)
                ++hart.counts[stall_count + size_t(std::countr_zero(events))];
            if (step->samples > 0) sample(*step, effects);
        }
        if ((MakesRecords && executes && !deliver_record(next)) || next == nullptr) return nullptr;
        step = next;
        if (!MakesRecords && system.host.wants_records()) break;
        if (!MakesRecords && step->is_entry && is_due(*step, limit)) return step;
    }
    stand_at(*step);
    return nullptr;
}

const Effects& Stepper::serve(const Step& step) {
    put_state(step.after);
    const uint64_t domain = system_.protection.domain();
    const Effects& effects = reference_.interpret(step.code(), step.moves_stack);
    is_upset_ = hart_.idle || system_.protection.domain() != domain;
    return effects;
}

bool Stepper::deliver_record(Step* next) {
    if (next != nullptr) stand_at(*next);
    std::optional<uint16_t> unknown;
    std::optional<uint16_t>& cycles = next != nullptr ? next->cycles_to_retire : unknown;
    if (!cycles) cycles = system_.spec.pipeline.cycles_to_retire(hart_.pipeline);
    reference_.deliver_record(*cycles);
    return !must_stop() && system_.host.wants_records();
}

Step* Stepper::leave(Step& step, const Effects& effects) {
    if (step.kind == Step::Execute) return learn_from_reference(step, effects);
    const bool asks = step.kind == Step::Ask;
    hart_.cycles += asks ? 0 : step.span;
    if (asks) step.instruction->note_answer(step.question, effects.jumped);
    Step* const next = asks ? steps_.after_answer(step, effects.jumped) : steps_.at(*step.instruction, step.after);
    if (next == nullptr) put_state(asks ? step.point.state : step.after);
    return step.next[effects.jumped ? 1 : 0] = next;
}

Step* Stepper::learn_from_reference(Step& step, const Effects& effects) {
    const bool jumped = effects.jumped;
    const bool has_trapped = effects.trap.has_value();
    const auto counts = hart_.counts;
    put_state(step.after);
    held_ = unknown;
    const bool goes_on = reference_.conclude(*step.instruction, effects);
    if (std::exchange(is_upset_, false) || has_trapped || must_stop()) return nullptr;

    CachedInstruction* following = hot_instruction();
    Step* const next = following == nullptr ? nullptr : step_for_hart(*following);
    if (next == nullptr) return nullptr;
    // The return from an interrupt may go anywhere.
    next->is_entry |= !goes_on && !(step.is_service && jumped && following->translations > 0);
    if (following->probed) return next;
    step.next[jumped ? 1 : 0] = next;
    for (size_t n = stall_count; n < counter_count; ++n)
        if (hart_.counts[n] != counts[n]) step.events[jumped ? 1 : 0] |= 1U << (n - stall_count);
    return next;
}

} // namespace pzsim::jit
