// Runs hot code where translated code can't: it interprets as the reference engine does, and takes the timing from
// Steps.
#pragma once

#include "engine/jit/steps.hpp"
#include "engine/reference/reference_engine.hpp"

namespace pzsim::jit {

class Stepper {
public:
    Stepper(System& system, ReferenceEngine& reference, Steps& steps, StateTable& states, uint16_t hot_visits)
        : system_(system), hart_(system.hart), reference_(reference), steps_(steps), states_(states), hot_(hot_visits) {
    }

    // The step at which the hart stands, or null while that code is cold.
    Step* find() {
        if (last_ == nullptr || last_->point.pc != hart_.pc || !states_.is(last_->point.state, hart_.pipeline))
            return find_afresh();
        held_ = last_->point.state;
        return last_;
    }
    void move_to(Point point) {
        hart_.pc = point.pc;
        put_state(point.state);
    }
    // Gives the step there, as find() would.
    Step* move_to(Departure& departure) {
        move_to(departure.point);
        if (departure.step == nullptr) departure.step = find_step(departure.point);
        return last_ = departure.step;
    }
    // Takes at least that step if it can, and none that would pass `goal`. Returns an entry that is_due(), without
    // moving the hart there, or null if the reference engine must go on.
    Step* run(Step& first, uint64_t goal, uint64_t limit);
    // Counts a visit to an entry. Returns whether to translate it, or to enter its code.
    bool is_due(Step& entry, uint64_t limit, bool is_from_translated_code = false) const {
        const bool has_code = entry.entrance != nullptr && !(entry.is_checked && is_from_translated_code);
        if (!has_code && heat_up(entry, is_from_translated_code)) return true;
        return entry.entrance != nullptr && hart_.cycles + least_budget <= std::min(limit, system_.next_event);
    }
    void stand_at(Step& step);

private:
    static constexpr StateId unknown = UINT32_MAX;
    static constexpr uint64_t least_budget = 8; // fewer cycles are stepped sooner than translated code is entered

    bool heat_up(Step& entry, bool is_from_translated_code) const;
    template <bool MakesRecords>
    Step* run_steps(Step* step, uint64_t goal, uint64_t limit);
    CachedInstruction* hot_instruction() const;
    void put_state(StateId state) {
        if (std::exchange(held_, state) != state) states_.copy(last_put_ = state, hart_.pipeline);
    }
    // A callback of the host may have started a trace.
    bool must_stop() const { return system_.end || system_.code.has_stale_translations() || system_.on_retirement; }
    const Effects& serve(const Step& step);
    Step* find_afresh();
    Step* find_step(Point point);
    Step* step_for_hart(CachedInstruction& next);
    // The step after one that has not gone this way before, or that has done something unusual.
    Step* leave(Step& step, const Effects& effects);
    Step* learn_from_reference(Step& step, const Effects& effects);
    // Returns whether to go on.
    bool deliver_record(Step* next);

    System& system_;
    Hart& hart_;
    ReferenceEngine& reference_;
    Steps& steps_;
    StateTable& states_;
    uint16_t hot_;
    bool is_upset_ = false;  // by a service: the steps that were learnt may not follow
    StateId held_ = unknown; // the hart's state, from find() until the reference engine runs
    StateId last_put_ = 0;
    Step* last_ = nullptr; // that the hart was left at
};

} // namespace pzsim::jit
