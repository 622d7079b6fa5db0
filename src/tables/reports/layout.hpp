// The words and numbers that the formats share, as plain text that each then escapes.
#pragma once

#include "support/grid.hpp"
#include "tables/report.hpp"

namespace pzsim::tables {

// How near to its paper a figure counts as reproduced.
constexpr int tolerance_percent = 25;

// Tables between paragraphs.
struct Document {
    std::vector<std::string> preamble;
    std::vector<std::pair<std::string, Grid>> tables; // each with its title
    std::vector<std::string> conclusion;
};

// Three digits, or a whole number with commas; "" for none.
std::string number_text(std::optional<double> value);
// With all its digits, and whole numbers without an exponent.
std::string plain(std::optional<double> value);
// Adds a note unless the grid has it, and returns a space and its mark.
std::string mark(Grid& grid, const std::string& note);

Grid lay_out(const MeasuredTable& table);
Document lay_out(const Report& report);

// Paragraphs: how the figures were made, and how they came out.
std::vector<std::string> preamble(const Report& report);
std::vector<std::string> conclusion(const Report& report);

// KEY=VALUE for each setting, or for those of its zone and those that differ from `other`'s.
std::string settings_text(const MachineConfig& machine, const MachineConfig* other = nullptr);

} // namespace pzsim::tables
