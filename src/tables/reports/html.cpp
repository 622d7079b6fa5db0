#include "support/escaping.hpp"
#include "support/text.hpp"
#include "tables/reports/formats.hpp"
#include "tables/reports/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pzsim::tables {
namespace {

std::string colour(const Report& report, const std::string& machine) {
    return series_colour(size_t(&report.machine(machine) - report.machines.data()));
}

std::string legend(const Report& report) {
    std::string text = legend_key("var(--paper)", "paper");
    for (const UsedMachine& used : report.machines)
        text += legend_key(colour(report, used.config.name()), used.config.name());
    return "<p>" + text + "</p>\n";
}

// Each cycle figure's ratio to the paper's, over the paper's, both on logarithmic axes.
std::string overview(const Report& report) {
    std::vector<Figure> figures = report.figures();
    std::erase_if(figures, [](const Figure& figure) { return !figure.reproduces_cycles(); });
    if (figures.empty()) return "";
    const auto ratio = [](const Figure& figure) { return figure.measured / *figure.cell.paper; };
    int octaves = 1, first_decade = INT_MAX, last_decade = 0;
    for (const Figure& figure : figures) {
        octaves = std::max(octaves, int(std::ceil(std::abs(std::log2(ratio(figure))))));
        first_decade = std::min(first_decade, int(std::log10(*figure.cell.paper)));
        last_decade = std::max(last_decade, int(std::log10(*figure.cell.paper)) + 1);
    }
    constexpr double left = 70, width = 630, top = 15, height = 300;
    const auto x = [&](double decade) { return left + width * (decade - first_decade) / (last_decade - first_decade); };
    const auto y = [&](double times) { return top + height * (1 - std::log2(times) / octaves) / 2; };

    const double band_top = y(1 + tolerance_percent / 100.0), band_bottom = y(1 - tolerance_percent / 100.0);
    std::string svg = fmt::format(R"svg(<svg viewBox="0 0 750 360" role="img" aria-label="Measured over paper">
<rect x="{}" y="{:.1f}" width="{}" height="{:.1f}" fill="var(--faint)"/>
<text transform="translate(16 {}) rotate(-90)" text-anchor="middle">measured / paper</text>)svg",
                                  left, band_top, width, band_bottom - band_top, y(1));
    svg += svg_text(left + width / 2, top + height + 40, "middle",
                    fmt::format("the paper's cycles; the band is ±{}%", tolerance_percent));
    for (int octave = -octaves; octave <= octaves; ++octave) {
        const double times = std::exp2(octave);
        svg += svg_line(left, y(times), left + width, y(times));
        svg += svg_text(left - 8, y(times) + 4, "end", fmt::format("{:g}×", times));
    }
    for (int decade = first_decade; decade <= last_decade; ++decade) {
        svg += svg_line(x(decade), top, x(decade), top + height);
        svg += svg_text(x(decade), top + height + 18, "middle", grouped(std::llround(std::pow(10, decade))));
    }
    // Backwards, so that the paper's own machine is drawn on top.
    std::ranges::reverse(figures);
    for (const Figure& figure : figures) {
        svg +=
            fmt::format("\n"
                        R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"><title>{} on {}: {:+.1f}%</title></circle>)",
                        x(std::log10(*figure.cell.paper)), y(ratio(figure)), colour(report, figure.machine),
                        figure.cell.id, html(figure.machine), *figure.difference());
    }
    return svg + "</svg>\n";
}

// To the scale of the row's largest figure; or, if no row has a paper's, of the table's largest in that unit.
std::string bars(const Report& report, const MeasuredTable& table, const std::vector<Figure>& row) {
    std::vector<std::pair<double, std::string>> values;
    if (const auto paper = row.front().cell.paper) values.emplace_back(*paper, "var(--paper)");
    for (const Figure& figure : row) values.emplace_back(figure.measured, colour(report, figure.machine));
    double largest = std::max(std::ranges::max(values).first, std::numeric_limits<double>::min());
    if (std::ranges::none_of(table.rows, [](const auto& other) { return other.front().cell.paper.has_value(); })) {
        for (const std::vector<Figure>& other : table.rows)
            for (const Figure& figure : other)
                if (figure.cell.unit == row.front().cell.unit) largest = std::max(largest, figure.measured);
    }
    std::string text;
    for (const auto& [value, fill] : values)
        text += fmt::format(R"(<div style="width: {:.1f}%; background: {}"></div>)", 100 * value / largest, fill);
    return text;
}

} // namespace

std::string as_html(const Report& report) {
    std::string page = page_head("Paper against measured") + html_paragraphs(conclusion(report), "") +
                       overview(report) + legend(report);
    for (const MeasuredTable& table : report.tables) {
        std::vector<std::string> charts;
        for (const std::vector<Figure>& row : table.rows) charts.push_back(bars(report, table, row));
        page += fmt::format("<h2>{}</h2>\n", html(table.title)) + html_table(lay_out(table), charts);
    }
    return page + "<h2>How these figures were made</h2>\n" + html_paragraphs(preamble(report), "small") + "</html>\n";
}

} // namespace pzsim::tables
