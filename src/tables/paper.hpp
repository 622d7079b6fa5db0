// A paper's tables, as a file in benchmarks/papers defines them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pzsim::tables {

struct Cell {
    std::string id;
    std::optional<uint64_t> paper;
    std::string kernel, variant, shape;
    std::string measure; // a function, for the mean of its calls; or "" for the whole kernel
    std::string unit;    // cycles, or bytes of scratchpad
    // These two hold for the paper's own machine, unchanged.
    std::string calibrates; // a setting
    std::string note;
};

struct Table {
    std::string title;
    std::string prefix;                // of its cells' ids
    std::vector<std::string> machines; // the paper's own first
    uint64_t clock_hz;                 // the paper's
    std::vector<Cell> cells;
};

// With only the cells whose id starts with one of the prefixes, or all if there are none.
std::vector<Table> select_tables(const std::vector<std::string>& prefixes);

} // namespace pzsim::tables
