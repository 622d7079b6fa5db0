// The stage latches of an in-order pipeline, advanced one cycle at a time.
//
// The reference engine steps it as it runs and the JIT steps it as it translates, so they agree on every cycle.
// It holds no values, and sees them only through RunTimeData. An instruction takes effect, whole, in the cycle in which
// it leaves the execute stage. This file joins the parts: a fetch unit, the execute stage and the stages after it.
#pragma once

#include "pipeline/back_end.hpp"
#include "pipeline/run_time_data.hpp"

#include <memory>

namespace pzsim {

class ExecuteStage;

// Which stages pass on what they hold at the end of a cycle.
struct Movement {
    bool fetch_moves = false; // only behind an instruction cache
    bool execute_moves = false;
};

class Pipeline {
public:
    explicit Pipeline(PipelineConfig config);

    const PipelineConfig& config() const { return *config_; }
    InstructionTiming timing_of(const ir::InstructionSet& instructions,
                                const ir::DecodedInstruction& instruction) const;
    // The causes that this machine has, in the order of Stall.
    std::vector<std::string> stall_causes() const;
    // Those of the caches and the predictor that this machine has.
    std::vector<Event> events() const;

    PipelineState reset() const;
    // One cycle, with `next` as the oldest instruction that has not yet executed. Returns Stall::None if it executes
    // now; the engine then follows with complete() or trap().
    Stall tick(PipelineState& state, const InstructionTiming& next, RunTimeData& data) const {
        return next.is_simple && state.bubbles == 0 && BackEnd::is_idle(state) ? Stall::None : step(state, next, data);
    }
    // The same without the short cut, for an observer.
    Stall step(PipelineState& state, const InstructionTiming& next, RunTimeData& data,
               Movement* movement = nullptr) const;
    const BackEnd& back_end() const { return back_; }
    void complete(PipelineState& state, const InstructionTiming& executed, bool jumped, RunTimeData& data) const {
        if (jumped || !executed.is_simple || state.slot.is_open()) resolve(state, executed, jumped, data);
    }
    void trap(PipelineState& state, const InstructionTiming& executed) const;

    // An instruction in the middle of its work is not interrupted, and nor is a wrong path or a delay slot.
    static bool can_interrupt(const PipelineState& state) {
        return !state.has_started && state.wrong_path == Stall::None && !state.slot.is_open();
    }
    void interrupt(PipelineState& state) const;
    // Lets cycles pass in which nothing is issued.
    void idle(PipelineState& state, uint64_t cycles) const;
    // The cycles until the instruction that has just executed retires.
    unsigned cycles_to_retire(PipelineState state) const;

private:
    Stall step_queue(PipelineState& state, const InstructionTiming& next, ExecuteStage& execute,
                     const BackCycle& back) const;
    void end_back_cycle(PipelineState& state, const BackCycle& back) const;
    void resolve(PipelineState& state, const InstructionTiming& executed, bool jumped, RunTimeData& data) const;
    void redirect(PipelineState& state, unsigned stage, unsigned delay, Stall cause) const;
    void restart(PipelineState& state, unsigned bubbles, Stall cause) const;

    std::shared_ptr<const PipelineConfig> config_; // back_ refers to it, even after a move
    BackEnd back_;
};

} // namespace pzsim
