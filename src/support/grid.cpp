#include "support/grid.hpp"

#include <algorithm>

namespace pzsim {

size_t width_of(std::string_view utf8) {
    return size_t(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string aligned(const Grid& grid) {
    std::vector<Line> lines{grid.header};
    lines.insert(lines.end(), grid.rows.begin(), grid.rows.end());
    std::vector<size_t> widths(grid.header.size());
    for (const Line& line : lines)
        for (size_t n = 0; n < line.size(); ++n) widths[n] = std::max(widths[n], width_of(line[n]));

    std::string text;
    for (const Line& line : lines) {
        for (size_t n = 0; n + 1 < line.size(); ++n) {
            const std::string padding(widths[n] - width_of(line[n]), ' ');
            text += (grid.is_number(n) ? padding + line[n] : line[n] + padding) + "  ";
        }
        if (grid.is_number(line.size() - 1)) text.append(widths.back() - width_of(line.back()), ' ');
        text += line.back();
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace pzsim
