// Runs a guest to its end, for kernels, comparisons and sweeps alike.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim::tables {

struct RunSettings {
    Engine engine = default_engine();
    std::optional<uint64_t> max_cycles{};
    std::vector<std::string> measure{};
    // Called now and then with the cycles so far.
    std::function<void(uint64_t)> progress{};
    // Gets what the guest prints.
    std::function<void(std::string_view)> console{};
    bool checks_leaks = false;
    bool counts_accesses = false; // which takes the reference engine
};

// A new machine, which counts the functions that the settings name.
Machine load_guest(const MachineConfig& config, const Firmware& firmware, Console console, const RunSettings& settings);

Stop run_to_end(Machine& machine, const RunSettings& settings);

// Throws Unfinished unless the guest has exited.
int exit_status(const Stop& stop);

} // namespace pzsim::tables
