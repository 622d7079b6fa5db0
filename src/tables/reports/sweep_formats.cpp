// A sweep as tables, as CSV, and as a page with a chart for each subject.
#include "support/escaping.hpp"
#include "support/text.hpp"
#include "tables/reports/formats.hpp"
#include "tables/reports/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace pzsim::tables {
namespace {

using Result = Sweep::Result;

std::string main_stall(const Result& result) {
    const auto most = std::ranges::max_element(result.stalls, {}, [](const auto& entry) { return entry.second; });
    if (most == result.stalls.end()) return "-";
    return fmt::format("{} {:.1f}%", most->first, 100 * double(most->second) / *result.measured);
}

std::string title_of(const Sweep& sweep, const Sweep::Subject& subject) {
    if (std::ranges::count(sweep.axes, "machine", &Sweep::Axis::key) > 0) return subject.name;
    return fmt::format("{} on {}", subject.name, subject.results.front().machine->name());
}

Grid lay_out(const Sweep& sweep, const Sweep::Subject& subject) {
    Grid grid{{}, sweep.rows, {}, 0, sweep.axes.size()};
    for (const Sweep::Axis& axis : sweep.axes) grid.header.push_back(axis.key);
    // Adds a column, unless it says nothing.
    const auto add = [&](const std::string& heading, const std::function<std::string(const Result&)>& text) {
        if (std::ranges::all_of(subject.results, [&](const Result& result) { return text(result) == "-"; }))
            return false;
        grid.header.push_back(heading);
        for (size_t row = 0; row < grid.rows.size(); ++row) grid.rows[row].push_back(text(subject.results[row]));
        return true;
    };
    add(subject.unit, [](const Result& result) { return result.measured ? number_text(result.measured) : "-"; });
    add("speed-up",
        [](const Result& result) { return result.speed_up ? fmt::format("{:.2f}", *result.speed_up) : "-"; });
    add("instructions", [](const Result& result) { return result.instructions ? grouped(*result.instructions) : "-"; });
    add("status", [](const Result& result) { return result.status.value_or(0) != 0 ? plain(result.status) : "-"; });
    grid.last_words += add("main stall", main_stall) ? 1 : 0;
    const auto problem = [&](const Result& result) {
        return result.problem.empty() ? "-" : mark(grid, result.problem).substr(1);
    };
    grid.last_words += add("failed", problem) ? 1 : 0;
    return grid;
}

// The least of 1, 2, 5, 10, 20... that covers `span` in five steps.
double tick_for(double span) {
    const double decade = std::pow(10, std::floor(std::log10(span / 5)));
    for (const double times : {1, 2, 5})
        if (5 * times * decade >= span) return times * decade;
    return 10 * decade;
}

// A group of bars for each value of the first axis, with a colour for each combination of the others.
std::string chart(const Sweep& sweep, const Sweep::Subject& subject) {
    double largest = 0;
    for (const Result& result : subject.results) largest = std::max(largest, result.measured.value_or(0));
    if (largest == 0) return "";
    constexpr double left = 90, width = 650, top = 25, height = 260;
    constexpr size_t most_labels = 16;
    const Sweep::Axis& axis = sweep.axes.front();
    const size_t groups = axis.values.size(), series = sweep.rows.size() / groups;
    const double tick = tick_for(largest), ticks = std::ceil(largest / tick);
    const double group_width = width / double(groups), bar_width = std::min(0.8 * group_width / double(series), 60.0);
    const auto y = [&](double value) { return top + height * (1 - value / (ticks * tick)); };
    const auto middle = [&](size_t group) { return left + group_width * (double(group) + 0.5); };

    std::string svg = fmt::format(R"(<svg viewBox="0 0 750 330" role="img" aria-label="{} by {}">)", html(subject.unit),
                                  html(axis.key));
    svg += svg_text(left - 8, top - 13, "end", subject.unit) +
           svg_text(left + width / 2, top + height + 38, "middle", axis.key);
    for (int n = 0; n <= int(ticks); ++n)
        svg += svg_line(left, y(n * tick), left + width, y(n * tick)) +
               svg_text(left - 8, y(n * tick) + 4, "end", number_text(n * tick));
    for (size_t group = 0; group < groups; group += (groups + most_labels - 1) / most_labels)
        svg += svg_text(middle(group), top + height + 18, "middle", axis.values[group]);
    for (size_t row = 0; row < sweep.rows.size(); ++row) {
        const std::optional<double> value = subject.results[row].measured;
        if (!value) continue;
        svg += fmt::format(
            "\n"
            R"(<rect x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="{}"><title>{}: {}</title></rect>)",
            middle(row / series) + bar_width * (double(row % series) - double(series) / 2), y(*value), 0.94 * bar_width,
            y(0) - y(*value), series_colour(row % series), html(sweep.label(row)), number_text(value));
    }
    svg += "</svg>\n<p class=\"small\">";
    for (size_t row = 0; row < series && sweep.axes.size() > 1; ++row)
        svg += fmt::format("<span style=\"display: inline-block\">{}</span>",
                           legend_key(series_colour(row), sweep.label(row, 1)));
    return svg + "</p>\n";
}

} // namespace

Document lay_out(const Sweep& sweep) {
    Document document{{sweep.method}, {}, {}};
    for (const Sweep::Subject& subject : sweep.subjects)
        document.tables.emplace_back(title_of(sweep, subject), lay_out(sweep, subject));
    return document;
}

std::string as_csv(const Sweep& sweep) {
    std::set<std::string> causes;
    for (const Result& result : sweep.subjects.front().results)
        for (const auto& [cause, cycles] : result.stalls) causes.insert(cause);
    std::string text;
    for (const Sweep::Axis& axis : sweep.axes) text += csv(axis.key) + ',';
    text += "subject,ran_on,measured,unit,speed_up,instructions,status,problem";
    for (const std::string& cause : causes) text += ',' + csv("stall_" + cause);
    for (const Sweep::Subject& subject : sweep.subjects) {
        for (size_t row = 0; row < sweep.rows.size(); ++row) {
            const Result& result = subject.results[row];
            text += '\n';
            for (const std::string& value : sweep.rows[row]) text += csv(value) + ',';
            text += fmt::format("{},{},{},{},{},{},{},{}", csv(subject.name), csv(result.machine->name()),
                                plain(result.measured), csv(subject.unit),
                                result.speed_up ? fmt::format("{:.4f}", *result.speed_up) : "",
                                plain(result.instructions), plain(result.status), csv(result.problem));
            for (const std::string& cause : causes)
                text += ',' + (result.stalls.contains(cause) ? fmt::to_string(result.stalls.at(cause)) : "");
        }
    }
    return text + '\n';
}

std::string as_html(const Sweep& sweep) {
    std::string page = page_head("A sweep of machine settings") + html_paragraphs({sweep.method}, "small");
    for (const Sweep::Subject& subject : sweep.subjects) {
        page += fmt::format("<h2>{}</h2>\n{}{}", html(title_of(sweep, subject)), chart(sweep, subject),
                            html_table(lay_out(sweep, subject)));
    }
    return page + "</html>\n";
}

} // namespace pzsim::tables
