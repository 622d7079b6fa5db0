// Runs one kernel on one machine, by the contract in <pzsim/kernel.h>.
#pragma once

#include "tables/bundled_code.hpp"
#include "tables/guest_run.hpp"

#include <pzsim/leak_check.hpp>

namespace pzsim::tables {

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
// The same for a bundled kernel on several inputs of one shape. A leak check covers only the first.
std::vector<KernelRun> run_samples(const MachineConfig& config, const Code& code, std::span<const Task> tasks,
                                   RunSettings settings);

// Runs a bundled image to its end. Its outputs are what it prints and its status, which must be 0.
KernelRun run_program(const MachineConfig& config, const std::string& image, const std::string& prints,
                      const RunSettings& settings);

} // namespace pzsim::tables
