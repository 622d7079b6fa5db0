// The runs behind the cells. Cells that measure different parts of one kernel or program share its runs.
#pragma once

#include "tables/report.hpp"
#include "tables/runner.hpp"

namespace pzsim::tables {

uint64_t clock_of(const Cell& cell, const MachineConfig& machine);

class Workloads {
public:
    // Returns what is in the way, or "".
    std::string add(const Cell& cell, const MachineConfig& machine, const std::string& count);
    void run(const Request& request);
    // For what was added and has run.
    Figure figure(const Cell& cell, const MachineConfig& machine, const std::string& count) const;

private:
    struct Workload {
        Cell cell; // the first that asked for it
        MachineConfig machine;
        std::string checked_by;
        Protection protection = Protection::None;
        std::vector<std::string> measure{};
        bool counts_accesses = false;
        std::vector<KernelRun> samples{};
        std::optional<Footprint> footprint{};
        bool has_secrets = false;

        // Takes as many tasks as it has samples.
        void run(std::span<const Task> tasks, const Request& request);
        // One for each sample.
        std::vector<double> values(const Cell& of, const std::string& count) const;
    };

    std::map<std::string, Workload> workloads_;
};

} // namespace pzsim::tables
