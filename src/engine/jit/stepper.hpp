// Runs code that is warm but not translated: it interprets as the reference engine does, and takes the timing from
// Steps.
#pragma once

#include "engine/jit/steps.hpp"
#include "engine/reference/reference_engine.hpp"

namespace pzsim::jit {

class Stepper {
public:
    Stepper(System& system, ReferenceEngine& reference, Steps& steps, StateTable& states, uint32_t hot_visits)
        : system_(system), hart_(system.hart), reference_(reference), steps_(steps), states_(states),
          hot_(hot_visits * full_heat) {}

    static constexpr uint32_t full_heat = 16; // of one visit

    // The step at which the hart stands, or null while that code is cold.
    Step* find() {
        if (last_ == nullptr || last_->point.pc != hart_.pc || !states_.is(last_->point.state, hart_.pipeline))
            return find_afresh();
        held_ = last_->point.state;
        return last_;
    }
    // The same, once it has put the hart at the point.
    Step* move_to(Point point) {
        hart_.pc = point.pc;
        put_state(point.state);
        return last_ != nullptr && last_->point == point ? last_ : find_step(point);
    }
    // Takes at least that step if it can, and none that would pass `goal`. Returns an entry that is_due(), without
    // moving the hart there, or null if the reference engine must go on.
    Step* run(Step& first, uint64_t goal, uint64_t limit);
    // Counts a visit to an entry. Returns whether it is hot, or has code that fits before `limit`.
    bool is_due(Step& entry, uint64_t limit) const {
        if (entry.entrance.code != nullptr)
            return hart_.cycles + entry.entrance.horizon <= std::min(limit, system_.next_event);
        // A run that resumes within translated code soon comes to an entrance, so it should seldom make another.
        return (entry.heat += entry.instruction->translations == 0 ? full_heat : 1) >= hot_;
    }
    // Leaves only a few visits to go.
    void warm_up(Step& entry) const { entry.heat = std::max(entry.heat, hot_ - hot_ / 16); }
    void stand_at(Step& step);

private:
    static constexpr StateId unknown = UINT32_MAX;

    template <bool MakesRecords>
    Step* run_steps(Step* step, uint64_t goal, uint64_t limit);
    CachedInstruction* warm_instruction() const;
    void put_state(StateId state) {
        if (std::exchange(held_, state) != state) states_.copy(state, hart_.pipeline);
    }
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
    uint32_t hot_;
    StateId held_ = unknown; // the hart's state, from find() until the reference engine runs
    Step* last_ = nullptr;   // that the hart was left at
};

} // namespace pzsim::jit
