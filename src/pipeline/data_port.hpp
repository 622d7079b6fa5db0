// What a load or a store costs: wide and misaligned accesses, wait states, the data cache and the bus behind it.
#pragma once

#include "pipeline/run_time_data.hpp"
#include "pipeline/state.hpp"

namespace pzsim {

// Its methods are about the access of the next instruction to execute.
class DataPort {
public:
    DataPort(const PipelineConfig& config, const InstructionTiming& next, RunTimeData& data)
        : config_(config), next_(next), data_(data) {}

    // Whether an access costs nothing, wherever it goes.
    static bool is_free(const PipelineConfig& config, const InstructionTiming& instruction);

    // The cycles beyond the first that it spends in a stage.
    struct Waits {
        unsigned request = 0, response = 0;
        Stall cause = Stall::MemoryPort;
    };
    Waits waits() const;

    // As it leaves the execute stage, passes it through the cache and notes in `latch` what it asks of the bus.
    // Returns why it must be fetched again instead of executing, or Stall::None.
    Stall route(const PipelineState& state, Latch& latch) const;

private:
    Word address() const { return data_.operand(next_, next_.access.base) + next_.access.offset; }
    Word is_misaligned() const;
    // Routes that make no difference to the caller are not told apart.
    MemoryTiming memory(bool may_use_cache) const;
    bool overlaps_a_store(const PipelineState& state) const;
    Stall refill(Latch& latch, unsigned wait_states) const;

    const PipelineConfig& config_;
    const InstructionTiming& next_;
    RunTimeData& data_;
};

// Those of the memory that has this address, or 0.
unsigned wait_states_at(const PipelineConfig& config, uint32_t address);

} // namespace pzsim
