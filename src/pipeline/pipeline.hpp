// The stage latches of an in-order pipeline, advanced one cycle at a time.
//
// The reference engine steps it as it runs and the JIT steps it as it translates, so they agree on every cycle.
// It sees timing classes and register numbers only; values belong to the engines. An instruction takes effect, whole,
// in the cycle in which it leaves the execute stage, and that is also where each cycle is accounted for.
#pragma once

#include "ir/instruction_set.hpp"
#include "pipeline/stall.hpp"

#include <map>

namespace pzsim {

struct UnitConfig {
    const pz_extension* extension;
    std::string_view name;
    unsigned latency;
    unsigned count;
    bool overlap;
};

// Stages count from 0, the first of fetch.
struct PipelineConfig {
    unsigned stages;
    unsigned execute_stage;
    // The stage at whose end a result can be forwarded.
    unsigned load_result_stage;
    unsigned multiply_result_stage;
    // The stage at whose end fetch turns to the target.
    unsigned branch_stage;
    unsigned jump_stage;
    unsigned indirect_jump_stage;
    unsigned divide_cycles;
    std::vector<UnitConfig> units;
    std::map<const pz_extension*, unsigned> port_bytes;
};

// What the pipeline needs to know of one instruction.
struct InstructionTiming {
    ir::RegisterSet reads, writes;
    uint8_t execute_wait = 0; // cycles in the execute stage beyond the first
    uint8_t memory_wait = 0;  // and in the stage after it
    uint8_t result_stage = 0;
    uint8_t redirect_stage = 0;
    uint8_t unit_wait = 0; // cycles that an overlapping unit works on after the execute stage
    Stall busy_cause = Stall::None;
    Stall use_cause = Stall::None;
    Stall redirect_cause = Stall::None;
};

constexpr unsigned max_stages = 8;

struct PipelineState {
    struct Latch {
        ir::RegisterSet pending; // results that can't be forwarded yet
        bool occupied = false;
        Stall cause = Stall::None; // of this bubble, or of waiting for `pending`
        uint8_t wait = 0;
        uint8_t result_stage = 0;
        bool operator==(const Latch&) const = default;
    };
    // Work under way in a functional unit.
    struct Job {
        ir::RegisterSet pending;
        Stall unit = Stall::None;
        uint8_t wait = 0;
        bool operator==(const Job&) const = default;
    };

    std::array<Latch, max_stages> latches{};
    std::array<Job, 4> jobs{}; // oldest first
    uint8_t job_count = 0;

    bool operator==(const PipelineState&) const = default;
};

class Pipeline {
public:
    explicit Pipeline(PipelineConfig config) : config_(std::move(config)) {}

    InstructionTiming timing_of(const ir::DecodedInstruction& instruction) const;
    // The causes that this machine has, in the order of Stall.
    std::vector<std::string> stall_causes() const;

    PipelineState reset() const;
    // One cycle, with `next` as the oldest instruction that has not yet executed. Returns Stall::None if it executes
    // now; the engine then follows with redirect() if it jumped, or cancel() and flush() if it trapped.
    Stall tick(PipelineState& state, const InstructionTiming& next) const;
    void redirect(PipelineState& state, const InstructionTiming& executed) const;
    void cancel(PipelineState& state, const InstructionTiming& executed) const;
    void flush(PipelineState& state, Stall cause) const;

    // An instruction in the middle of its work is not interrupted.
    bool can_interrupt(const PipelineState& state) const { return !state.latches[config_.execute_stage].occupied; }
    // Lets cycles pass in which nothing is issued.
    void idle(PipelineState& state, uint64_t cycles) const;
    // The cycles until the instruction that has just executed retires.
    unsigned cycles_to_retire(PipelineState state) const;
    // Forgets what can't affect any later cycle, so that states with the same future compare equal.
    void normalise(PipelineState& state) const;

private:
    void advance_front(PipelineState& state, const InstructionTiming& next) const;
    void advance_back(PipelineState& state) const;
    Stall hazard(const PipelineState& state, const InstructionTiming& next) const;
    void squash(PipelineState& state, unsigned slots, Stall cause) const;

    PipelineConfig config_;
};

} // namespace pzsim
