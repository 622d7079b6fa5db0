// Runs one kernel on one machine, by the contract in <pzsim/kernel.h>.
#pragma once

#include "tables/kernel.hpp"

#include <pzsim/leak_check.hpp>

namespace pzsim::tables {

// Why this build can't run the variant on that machine, or "" if it can.
std::string obstacle(const Kernel& kernel, const Variant& variant, const MachineConfig& machine);
bool has_zone(const MachineConfig& machine);
// What built the kernels for a machine that can run some.
std::pair<std::string, std::string> compiler_and_flags(const MachineConfig& machine);

struct Code {
    Firmware firmware;
    std::string function;
    bool in_zone;

    // Throws the obstacle, if there is one.
    static Code bundled(const Kernel& kernel, const Variant& variant, const MachineConfig& machine);
};

struct RunSettings {
    Engine engine = default_engine();
    std::optional<uint64_t> max_cycles{};
    std::vector<std::string> measure{};
    // Called now and then with the cycles so far.
    std::function<void(uint64_t)> progress{};
    // Gets what the guest prints.
    std::function<void(std::string_view)> console{};
    bool checks_leaks = false;
};

struct KernelRun {
    Outputs outputs, expected;
    Region kernel;
    std::map<std::string, Region> regions;
    Counters counters;       // of the whole program, start-up included
    size_t scratchpad_bytes; // operands and stack; 0 outside the zone
    std::vector<Finding> findings{};
    bool has_read_secret = false;

    bool is_right() const { return outputs == expected; }
};

// Throws Unfinished unless the kernel returns.
KernelRun run_kernel(const MachineConfig& config, const Code& code, const Task& task, const RunSettings& settings);

} // namespace pzsim::tables
