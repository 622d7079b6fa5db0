// The stage in which an instruction takes effect, and in which each cycle is accounted for.
#pragma once

#include "pipeline/back_end.hpp"
#include "pipeline/run_time_data.hpp"

namespace pzsim {

// Lives for one cycle.
class ExecuteStage {
public:
    ExecuteStage(const PipelineConfig& config, const BackEnd& back, PipelineState& state, RunTimeData& data)
        : config_(config), back_(back), state_(state), data_(data) {}

    // `instruction` is null for a bubble with that cause. Returns why nothing executes, or Stall::None.
    // On a wrong path, an instruction passes through without executing and nothing is asked about it.
    Stall step(const InstructionTiming* instruction, Stall bubble, const BackCycle& back);
    // Whether it takes nothing new at the end of the cycle.
    bool is_held() const { return is_held_; }
    // Of a jump that has just left on the way to a replay. It still turns fetch if it was guessed wrongly.
    void resolve_replayed(const InstructionTiming& jump, Guess guess);
    // After the later stages have moved.
    void end_cycle();

private:
    bool is_on_path() const { return state_.wrong_path == Stall::None; }
    Stall start(const InstructionTiming& instruction, const BackCycle& back);
    Stall leave(const InstructionTiming& instruction);
    Stall add_access(const InstructionTiming& next);
    unsigned cycles_of(const InstructionTiming& next) const;

    const PipelineConfig& config_;
    const BackEnd& back_;
    PipelineState& state_;
    RunTimeData& data_;
    bool is_held_ = true;
    std::optional<Latch> leaving_;
    std::optional<Job> job_;
};

} // namespace pzsim
