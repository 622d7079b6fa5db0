// The stages after the execute stage, the functional units and the data bus.
//
// They ask nothing of run-time data: all about an instruction is settled when it leaves the execute stage. The stages
// move in step, so one that is held also holds all before it, even across a bubble.
#pragma once

#include "pipeline/instruction_timing.hpp"
#include "pipeline/state.hpp"

namespace pzsim {

// What the later stages do in one cycle.
struct BackCycle {
    Stall held = Stall::None; // why the execute stage can't pass anything on
    uint8_t held_latches = 0;
    uint8_t redirecting = no_stage; // the latch that turns fetch

    bool redirects() const { return redirecting != no_stage; }
};

class BackEnd {
public:
    explicit BackEnd(const PipelineConfig& config);

    static bool is_idle(const PipelineState& state) {
        return (state.active | state.job_count | state.transfer_count | state.refill_wait | state.occupied) == 0;
    }

    // A cycle is begun, then asked about, then ended.
    BackCycle begin_cycle(PipelineState& state) const;
    // Why `reader` can't have its operands. `lead` is the number of stages that it is past the decode stage.
    Stall read_hazard(const PipelineState& state, const InstructionTiming& reader, unsigned lead) const;
    // Why it can't start, apart from that.
    Stall other_hazard(const PipelineState& state, const InstructionTiming& next, unsigned lead) const;
    bool holds_decode(const PipelineState& state) const;
    void end_cycle(PipelineState& state, const BackCycle& cycle) const;

    // The latch of an instruction that leaves the execute stage, as far as its class decides that.
    Latch latch_for(const PipelineState& state, const InstructionTiming& instruction) const;
    // After the end of the cycle.
    void enter(PipelineState& state, const Latch& latch) const;
    // Whether results at this stage are too late for any reader.
    bool is_late(unsigned result_stage, unsigned stage) const { return stage < result_stage + slack_; }
    bool tracks_occupancy() const { return tracks_occupancy_; }

    unsigned first_stage() const { return first_stage_; }
    unsigned bus_stage() const { return first_stage_ + bus_latch_; }

private:
    Stall use_bus(PipelineState& state, Latch& latch) const;
    void place(PipelineState& state, unsigned index, Latch latch) const;

    const PipelineConfig& config_;
    unsigned first_stage_;
    unsigned latch_count_;
    unsigned bus_latch_;
    unsigned slack_ = 0; // how many stages after its result stage a result may still be waited for
    bool tracks_occupancy_ = false;
};

} // namespace pzsim
