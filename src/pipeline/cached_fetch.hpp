// A fetch unit behind an instruction cache, with a latch for each stage up to the execute stage.
//
// It follows wrong paths too, since they fill the cache and their hazards delay the way back. An instruction gets its
// identity in the decode stage, where its tag is checked and its jump is guessed.
#pragma once

#include "pipeline/back_end.hpp"
#include "pipeline/run_time_data.hpp"

namespace pzsim {

// Lives for one cycle.
class CachedFetch {
public:
    CachedFetch(const PipelineConfig& config, const BackEnd& back, PipelineState& state, const InstructionTiming& next,
                RunTimeData& data);

    // What is in the execute stage, or null and the cause of the bubble.
    const InstructionTiming* executing() const { return executing_; }
    Stall bubble_cause() const;
    Guess executing_guess() const { return config_.decode_lead() > 0 ? fetch_.execute_guess : fetch_.decode_guess; }
    // Comes before the later stages move. If they turn fetch, restart() follows. Returns whether its stages move.
    bool end_cycle(const BackCycle& back, bool execute_is_held);

    // Fetch goes on at the next instruction to execute, which is `bubbles` cycles late.
    static void restart(const PipelineConfig& config, CachedFetchState& fetch, unsigned bubbles, Stall cause);

private:
    void look_up();
    Stall lookup_cause() const { return refill_cycles_ > 0 ? Stall::InstructionCache : Stall::Fetch; }
    Stall decode_hazard() const;
    bool step_clearing();
    void stop_behind(unsigned stage);
    // `fetched` is Stall::None if the first stage gets an instruction.
    void advance(Stall fetched);

    const PipelineConfig& config_;
    const BackEnd& back_;
    PipelineState& state_;
    CachedFetchState& fetch_;
    RunTimeData& data_;
    const InstructionTiming* decoding_ = nullptr; // once the cache has delivered it
    const InstructionTiming* executing_ = nullptr;
    unsigned refill_cycles_ = 0; // after a miss in this cycle
};

} // namespace pzsim
