// Versions of a user's program side by side. The first is the baseline.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim::tables {

struct ComparisonRequest {
    std::vector<std::string> firmware;
    std::vector<std::string> arguments;
    std::vector<std::string> symbols; // none for the whole program
    std::function<MachineConfig(const Firmware&)> machine_for;
    Engine engine;
    std::optional<uint64_t> max_cycles; // of each run
};

struct Comparison {
    struct Run {
        std::string firmware;
        MachineConfig machine;
        size_t program_bytes;
        int status;
        std::string difference; // from the baseline's output or status, or ""
    };
    struct Row {
        std::string symbol; // "" for the whole program
        size_t run;
        Region region;
        uint32_t function_bytes;
        double speed_up;
    };

    std::vector<Run> runs;
    std::vector<Row> rows; // by symbol, then by run
};

// Throws Unfinished if a program does not exit.
Comparison compare(const ComparisonRequest& request);

} // namespace pzsim::tables
