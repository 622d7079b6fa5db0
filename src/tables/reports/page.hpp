// What the HTML pages share.
#pragma once

#include "tables/reports/layout.hpp"

namespace pzsim::tables {

// Up to the heading, which is also the title.
std::string page_head(std::string_view title);
std::string html_paragraphs(const std::vector<std::string>& texts, std::string_view style);
// `charts` has the markup of one more cell for each row, or is empty.
std::string html_table(const Grid& grid, const std::vector<std::string>& charts = {});

std::string svg_line(double x1, double y1, double x2, double y2);
std::string svg_text(double x, double y, std::string_view anchor, std::string_view text);

// CSS colours that repeat after eight.
std::string series_colour(size_t series);
std::string legend_key(const std::string& colour, std::string_view name);

} // namespace pzsim::tables
