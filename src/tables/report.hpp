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
    uint64_t clock_hz = 0;
    double measured = 0; // the mean over the samples
    double least = 0, most = 0;
    unsigned samples = 0;
    std::map<std::string, double> also{}; // the cell's other counts
    std::string checked_by{};
    bool is_right = true;
    // Of the whole kernel, in the first sample. Formulas, and runs without a secret, have no such set.
    std::optional<std::set<LeakKind>> leaks{};
    bool leaks_more_than_promised = false;
    std::string core{};

    std::string_view role() const {
        return cell.is_input ? "input" : cell.calibrates.empty() ? "predicted" : "calibrated";
    }
    // In percent of the paper's figure, if there is one.
    std::optional<double> difference() const;
    // If the unit is cycles.
    std::optional<double> seconds() const;
    // Whether it is a count of cycles that should come out near the paper's.
    bool reproduces_cycles() const { return cell.paper && seconds() && !cell.at_most && !cell.is_input; }
    bool is_over_limit() const { return cell.at_most && measured > *cell.at_most; }
};

// Such as "branch address", "none", or "" if there was no check.
std::string leaks_text(const std::optional<std::set<LeakKind>>& leaks);

struct MeasuredTable {
    std::string title, prefix;
    std::vector<std::vector<Figure>> rows; // each in the order of its cell's machines, without those that were skipped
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
    std::vector<std::filesystem::path> plugins;
    Engine engine;
    std::optional<uint64_t> max_cycles; // of each run
    uint64_t seed;
    unsigned jobs; // 0 for one on each processor
    // If set, it is called by one thread at a time.
    std::function<void(size_t done, size_t total)> progress;
};

Report measure_tables(const Request& request);
// One cell alone, on the request's machine or else on the cell's first. Throws Error if it can't run there.
Figure measure_cell(const Request& request, const std::vector<Table>& all_tables, const Cell& cell);

} // namespace pzsim::tables
