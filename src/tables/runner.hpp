// Runs one kernel on one machine, by the contract in <pzsim/kernel.h>.
#pragma once

#include "tables/bundled_code.hpp"

#include <pzsim/leak_check.hpp>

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

struct KernelRun {
    Outputs outputs, expected;
    Region kernel;
    std::map<std::string, Region> regions;
    Counters counters;       // of the whole program, start-up included
    size_t scratchpad_bytes; // operands and stack; 0 outside the zone
    size_t stack_bytes = 0;
    uint64_t accesses = 0;      // the kernel's loads and stores
    uint64_t device_cycles = 0; // what the kernel has left in pz_kernel_device_cycles
    std::vector<Finding> findings{};
    bool has_read_secret = false;

    bool is_right() const { return outputs == expected; }
};

// Throws Unfinished unless the kernel returns.
KernelRun run_kernel(const MachineConfig& config, const Code& code, const Task& task, const RunSettings& settings);

// Runs a bundled image to its end. Its outputs are what it prints and its status, which must be 0.
KernelRun run_program(const MachineConfig& config, const std::string& image, const std::string& prints,
                      const RunSettings& settings);

} // namespace pzsim::tables
