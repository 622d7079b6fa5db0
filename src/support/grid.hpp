// A table of plain text, which each format then escapes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pzsim {

using Line = std::vector<std::string>;

struct Grid {
    Line header;
    std::vector<Line> rows;
    std::vector<std::string> notes; // each starts with the mark that its rows have
    size_t last_words = 2;          // how many columns at the right hold no numbers
    size_t first_words = 1;         // and at the left

    // Numbers stand to the right.
    bool is_number(size_t column) const { return column >= first_words && column + last_words < header.size(); }
};

// In a terminal's columns.
size_t width_of(std::string_view utf8);
// The header and the rows, for a terminal.
std::string aligned(const Grid& grid);

} // namespace pzsim
