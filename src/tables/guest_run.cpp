#include "tables/guest_run.hpp"

#include "support/text.hpp"
#include "tables/slices.hpp"
#include "tables/unfinished.hpp"

#include <fmt/core.h>

namespace pzsim::tables {

Machine load_guest(const MachineConfig& config, const Firmware& firmware, Console console,
                   const RunSettings& settings) {
    Machine machine{config, settings.engine};
    machine.set_console(std::move(console));
    machine.load(firmware);
    for (const std::string& symbol : settings.measure) machine.measure(symbol);
    return machine;
}

Stop run_to_end(Machine& machine, const RunSettings& settings) {
    const uint64_t limit = settings.max_cycles.value_or(no_limit);
    Stop stop = run_in_slices(machine, limit, [&](uint64_t cycles) {
        if (settings.progress) settings.progress(cycles);
        return true;
    });
    if (stop.reason == StopReason::CycleLimit)
        stop.message = fmt::format("the guest was still running after {} cycles; raise --max-cycles", grouped(limit));
    return stop;
}

int exit_status(const Stop& stop) {
    if (stop.reason != StopReason::Exit) throw Unfinished{stop.message, stop.reason == StopReason::CycleLimit};
    return stop.status;
}

} // namespace pzsim::tables
