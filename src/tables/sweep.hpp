// One program, or some cells of the tables, on each combination of some machine settings.
#pragma once

#include "support/grid.hpp"
#include "tables/report.hpp"

namespace pzsim::tables {

struct SweepRequest : Request {    // whose prefixes choose the cells
    std::vector<std::string> vary; // each KEY=A,B,C
    std::string firmware;          // or "" for cells
    Placement placement;
    std::vector<std::string> arguments;
    std::vector<std::string> symbols; // none for the whole program
};

struct Sweep {
    struct Axis {
        std::string key;
        std::vector<std::string> values;
    };
    struct Result {
        enum class Failure { None, Refused, Limit, Fault, Wrong };

        std::optional<MachineConfig> machine{};
        std::optional<double> measured{};
        std::optional<double> speed_up{}; // over the first row that has a figure
        // These three are known of a program only, and the stalls not of its functions.
        std::optional<uint64_t> instructions{};
        std::optional<int> status{};
        std::map<std::string, uint64_t> stalls{};
        Failure failure = Failure::None;
        std::string problem{};
    };
    // A cell, a function or the program.
    struct Subject {
        std::string name, unit;
        std::vector<Result> results; // one for each row
    };

    std::vector<Axis> axes;
    std::vector<Line> rows; // a value for each axis; the last changes fastest
    std::vector<Subject> subjects;
    std::string method; // a sentence on what ran

    // Such as "icache.size=4KiB icache.ways=2".
    std::string label(size_t row, size_t first_axis = 0) const;
};

// A setting that no machine can have throws Error before anything runs. A run that fails only marks its row.
Sweep run_sweep(const SweepRequest& request);

} // namespace pzsim::tables
