#include "tables/reports/page.hpp"

#include "support/escaping.hpp"

#include <fmt/core.h>

namespace pzsim::tables {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --paper: #8b929c; --machine-0: #1f77d0; --machine-1: #e08a1e; --faint: #8884;
  --machine-2: #2e9e6b; --machine-3: #c8508c; --machine-4: #8565d6; --machine-5: #19a5b5; --machine-6: #d1493f; --machine-7: #96922a; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 84rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.15rem; margin-top: 2.5rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid var(--faint); }
th { white-space: normal; vertical-align: bottom; }
.number { text-align: right; }
.bars { width: 22%; min-width: 8rem; }
.bars div { height: 5px; margin: 1px 0; }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 1em; }
.small { font-size: .87rem; margin: .5rem 0; overflow-wrap: anywhere; }
svg { width: 100%; max-width: 46rem; font-size: 12px; fill: currentColor; }
svg line { stroke: var(--faint); }
</style>
)";

std::string table_row(const Grid& grid, const Line& line, std::string_view tag, const std::string* chart) {
    std::string text = "<tr>";
    for (size_t n = 0; n < line.size(); ++n)
        text += fmt::format("<{0}{1}>{2}</{0}>", tag, grid.is_number(n) ? " class=\"number\"" : "", html(line[n]));
    if (chart != nullptr) text += fmt::format("<{0} class=\"bars\">{1}</{0}>", tag, *chart);
    return text + "</tr>\n";
}

} // namespace

std::string page_head(std::string_view title) {
    return fmt::format("{0}<title>pzsim: {1}</title>\n<h1>{1}</h1>\n", head, html(title));
}

std::string html_paragraphs(const std::vector<std::string>& texts, std::string_view style) {
    std::string result;
    for (const std::string& text : texts) result += fmt::format("<p class=\"{}\">{}</p>\n", style, html(text));
    return result;
}

std::string html_table(const Grid& grid, const std::vector<std::string>& charts) {
    const std::string blank;
    std::string text = "<div class=\"scroll\"><table>\n";
    text += table_row(grid, grid.header, "th", charts.empty() ? nullptr : &blank);
    for (size_t n = 0; n < grid.rows.size(); ++n)
        text += table_row(grid, grid.rows[n], "td", charts.empty() ? nullptr : &charts[n]);
    return text + "</table></div>\n" + html_paragraphs(grid.notes, "small");
}

std::string svg_line(double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", x1, y1, x2, y2);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, html(text));
}

std::string series_colour(size_t series) {
    return fmt::format("var(--machine-{})", series % 8);
}

std::string legend_key(const std::string& colour, std::string_view name) {
    return fmt::format(R"(<span class="key" style="background: {}"></span>{})", colour, html(name));
}

} // namespace pzsim::tables
