// The words and numbers that the formats share, as plain text that each then escapes.
#pragma once

#include "tables/report.hpp"

namespace pzsim::tables {

// How near to its paper a figure counts as reproduced.
constexpr int tolerance_percent = 25;

using Line = std::vector<std::string>;

struct Grid {
    Line header;
    std::vector<Line> rows;
    std::vector<std::string> notes; // each starts with the mark that its rows have

    // Numbers stand to the right.
    bool is_number(size_t column) const { return column > 0 && column + 2 < header.size(); }
};

Grid lay_out(const MeasuredTable& table);

// Paragraphs: how the figures were made, and how they came out.
std::vector<std::string> preamble(const Report& report);
std::vector<std::string> conclusion(const Report& report);

// KEY=VALUE for each setting, or for those that differ from `other`'s.
std::string settings_text(const MachineConfig& machine, const MachineConfig* other = nullptr);

// Replaces each letter for which `escape` returns something.
std::string escaped(std::string_view text, const std::function<std::string(char)>& escape);

} // namespace pzsim::tables
