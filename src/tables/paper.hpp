// The tables, as the files in benchmarks/papers define them. docs/tables.md explains each key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pzsim::tables {

// A cell's figure comes from a kernel, a whole program or a formula.
struct Cell {
    std::string id;
    std::string unit;
    std::optional<double> paper, at_most;
    std::optional<double> gates, added_gates; // of the paper's bare core, and of what its design adds

    std::string kernel, variant, shape;
    bool decrypts = false;
    std::string program, prints, checked_by;
    std::string formula;

    std::vector<std::string> machines; // the paper's own first
    std::vector<std::string> settings; // of those machines
    uint64_t clock_hz = 0;             // 0 for the machine's
    unsigned samples = 0;              // 0 for the usual number
    std::string measure;               // a function, for the mean of its calls; or "" for the whole run
    std::string count;
    std::vector<std::string> also_counts;
    bool is_input = false, is_estimate = false, is_hidden = false;

    // These two hold for the paper's own machine, unchanged.
    std::string calibrates; // a setting
    std::string note;

    // Whether a --machine, as typed, is one of `machines`.
    bool is_meant_for(std::string_view machine) const;
};

struct Table {
    std::string title;
    std::string prefix; // of its cells' ids
    std::vector<Cell> cells;
};

std::vector<Table> read_tables();

// With only the cells whose id starts with one of the prefixes, or all if there are none.
std::vector<Table> select_cells(std::vector<Table> tables, const std::vector<std::string>& prefixes);

} // namespace pzsim::tables
