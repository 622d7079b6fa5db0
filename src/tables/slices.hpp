#pragma once

#include <pzsim/pzsim.hpp>

#include <algorithm>

namespace pzsim::tables {

// Runs for at most `limit` cycles. Before each slice `may_go_on` gets the cycles so far, to show progress or see to
// Ctrl-C. A run that could go on stops with CycleLimit.
inline Stop run_in_slices(Machine& machine, uint64_t limit, const std::function<bool(uint64_t)>& may_go_on,
                          const std::function<Stop(Machine&, uint64_t)>& run = &Machine::run) {
    constexpr uint64_t slice = 4'000'000;
    for (uint64_t cycles = 0; cycles < limit && may_go_on(cycles);) {
        Stop stop = run(machine, std::min(std::max(slice, machine.cycles_to_wake()), limit - cycles));
        if (stop.reason != StopReason::CycleLimit && stop.reason != StopReason::SliceEnded) return stop;
        cycles += stop.cycles;
    }
    return {StopReason::CycleLimit};
}

} // namespace pzsim::tables
