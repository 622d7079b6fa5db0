// The tables with their measured figures, and what it takes to repeat them.
#pragma once

#include "tables/paper.hpp"

#include <pzsim/leak_check.hpp>

#include <set>

namespace pzsim::tables {

// One cell on one machine.
struct Figure {
    Cell cell;
    std::string machine;
    uint64_t measured; // the mean over the samples
    uint64_t least, most;
    unsigned samples;
    std::string checked_by;
    bool is_right;
    uint64_t clock_hz;        // the paper's
    std::set<LeakKind> leaks; // of the whole kernel, in the first sample
    bool leaks_more_than_promised;

    std::string_view role() const { return cell.calibrates.empty() ? "predicted" : "calibrated"; }
    // In percent of the paper's figure, if there is one.
    std::optional<double> difference() const;
    // If the unit is cycles.
    std::optional<double> seconds() const;
};

// Such as "branch address", or "none".
std::string leaks_text(const std::set<LeakKind>& leaks);

struct MeasuredTable {
    std::string title, prefix;
    std::vector<std::string> machines;
    std::vector<std::vector<Figure>> rows; // each in the order of `machines`, without those that were skipped
};

struct UsedMachine {
    MachineConfig config;
    std::string compiler, flags;
};

struct Skipped {
    std::string id, machine, reason;
};

struct Report {
    std::vector<MeasuredTable> tables;
    std::vector<UsedMachine> machines;
    std::vector<Skipped> skipped;
    uint64_t seed;

    std::vector<Figure> figures() const;
    const UsedMachine& machine(const std::string& name) const;
};

struct Request {
    std::vector<std::string> prefixes;
    std::string machine; // "" for each paper's own
    std::vector<std::string> settings;
    Engine engine;
    std::optional<uint64_t> max_cycles; // of each run
    uint64_t seed;
    unsigned jobs; // 0 for one on each processor
    // Called by one thread at a time.
    std::function<void(size_t done, size_t total)> progress;
};

Report measure_tables(const Request& request);

} // namespace pzsim::tables
