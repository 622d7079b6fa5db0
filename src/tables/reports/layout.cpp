#include "tables/reports/layout.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pzsim::tables {
namespace {

std::string difference_text(const Figure& figure) {
    const std::optional<double> percent = figure.difference();
    return percent ? fmt::format("{:+.1f}%", *percent) : "";
}

// How far the farthest sample lies from the mean.
std::string range_text(const Figure& figure) {
    const uint64_t farthest = std::max(figure.most - figure.measured, figure.measured - figure.least);
    return farthest == 0 ? ""
                         : fmt::format("±{:.1f}%", std::ceil(1e3 * double(farthest) / double(figure.measured)) / 10);
}

std::string time_text(double seconds) {
    if (seconds >= 0.9995) return fmt::format("{:.2f} s", seconds);
    return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.3g} µs", 1e6 * seconds);
}

std::string mark(Grid& grid, const std::string& note) {
    if (note.empty()) return "";
    const auto found =
        std::ranges::find_if(grid.notes, [&](const std::string& other) { return other.ends_with(note); });
    const std::string label = fmt::format("[{}]", found - grid.notes.begin() + 1);
    if (found == grid.notes.end()) grid.notes.push_back(label + " " + note);
    return " " + label;
}

std::string value_text(const std::string& key, const Setting& value) {
    if (key.ends_with(".base")) return fmt::format("{:#x}", std::get<int64_t>(value));
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string agreement(const std::vector<Figure>& figures, const std::string& machine) {
    size_t compared = 0, near = 0;
    for (const Figure& figure : figures) {
        if (figure.machine != machine || !figure.cell.paper || !figure.seconds()) continue;
        ++compared;
        near += std::abs(*figure.difference()) <= tolerance_percent ? 1 : 0;
    }
    if (compared == 0) return "";
    return fmt::format("On {}, {} of {} cycle figures are within {}% of the paper's.", machine, near, compared,
                       tolerance_percent);
}

} // namespace

// The first machine gets the full comparison, and the others their figure alone.
Grid lay_out(const MeasuredTable& table) {
    const Figure& sample = table.rows.front().front();
    Grid grid{{table.prefix, "paper", table.machines.front(), "off by", "range"}, {}, {}};
    if (sample.seconds()) grid.header.push_back(fmt::format("at {:g} MHz", double(sample.clock_hz) / 1e6));
    grid.header.insert(grid.header.end(), table.machines.begin() + 1, table.machines.end());
    grid.header.insert(grid.header.end(), {"checked by", "leaks"});

    for (const std::vector<Figure>& row : table.rows) {
        const Figure& first = row.front();
        const Cell& cell = first.cell;
        const std::string note =
            cell.calibrates.empty() ? cell.note : "Calibrated: this cell set " + cell.calibrates + ".";
        Line line{cell.id.substr(table.prefix.size()) + mark(grid, note), cell.paper ? grouped(*cell.paper) : "-"};
        for (const std::string& machine : table.machines) {
            const auto figure = std::ranges::find(row, machine, &Figure::machine);
            const bool ran = figure != row.end();
            line.push_back(ran ? grouped(figure->measured) : "-");
            if (machine != table.machines.front()) continue;
            line.insert(line.end(), {ran ? difference_text(first) : "", ran ? range_text(first) : ""});
            if (first.seconds()) line.push_back(ran ? time_text(*first.seconds()) : "");
        }
        line.push_back(std::ranges::all_of(row, &Figure::is_right) ? first.checked_by : "WRONG");
        std::set<LeakKind> leaks;
        for (const Figure& figure : row) leaks.insert(figure.leaks.begin(), figure.leaks.end());
        line.push_back(leaks_text(leaks));
        grid.rows.push_back(std::move(line));
    }
    return grid;
}

std::string settings_text(const MachineConfig& machine, const MachineConfig* other) {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : machine.settings()) {
        const bool is_shared =
            other != nullptr && other->settings().contains(key) && other->settings().at(key) == value;
        if ((!is_shared || key.starts_with("zone.")) && key != "name" && key != "description" && key != "format")
            pairs.push_back(key + "=" + value_text(key, value));
    }
    return fmt::format("{}", fmt::join(pairs, " "));
}

Document lay_out(const Report& report) {
    Document document{preamble(report), {}, conclusion(report)};
    for (const MeasuredTable& table : report.tables) document.tables.emplace_back(table.title, lay_out(table));
    return document;
}

std::vector<std::string> preamble(const Report& report) {
    std::vector paragraphs{
        fmt::format("Counted by pzsim {} with seed {}. Where cycles depend on the inputs, a figure is "
                    "the mean of several runs, and its range reaches the farthest.",
                    version(), report.seed)};
    // All the settings would fill a page.
    const MachineConfig usual = MachineConfig::open(MachineConfig::preset_names().front());
    for (const UsedMachine& used : report.machines) {
        paragraphs.push_back(fmt::format(
            "Machine {}: kernels built by {} with {}. Settings, the rest as in the preset {}: {}", used.config.name(),
            used.compiler, used.flags, usual.name(), settings_text(used.config, &usual)));
    }
    return paragraphs;
}

std::vector<std::string> conclusion(const Report& report) {
    std::map<std::string, std::vector<std::string>> skipped;
    for (const Skipped& cell : report.skipped)
        skipped[fmt::format("Skipped on {}, since {}", cell.machine, cell.reason)].push_back(cell.id);
    std::vector<std::string> paragraphs;
    paragraphs.reserve(skipped.size() + 1);
    for (const auto& [cause, ids] : skipped) paragraphs.push_back(fmt::format("{}: {}", cause, fmt::join(ids, " ")));

    const std::vector<Figure> figures = report.figures();
    const auto wrong = std::ranges::count(figures, false, &Figure::is_right);
    std::string verdict = wrong == 0 ? "Every output was checked and is right."
                                     : fmt::format("{} figures come from runs whose output is WRONG.", wrong);
    for (const UsedMachine& used : report.machines) {
        const auto leads = [&](const MeasuredTable& table) { return table.machines.front() == used.config.name(); };
        if (std::ranges::any_of(report.tables, leads)) verdict += " " + agreement(figures, used.config.name());
    }
    paragraphs.emplace_back(trimmed(verdict));
    return paragraphs;
}

std::string escaped(std::string_view text, const std::function<std::string(char)>& escape) {
    std::string result;
    for (const char letter : text) {
        const std::string replacement = escape(letter);
        result += replacement.empty() ? std::string(1, letter) : replacement;
    }
    return result;
}

} // namespace pzsim::tables
