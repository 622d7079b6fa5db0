#include "tables/reports/layout.hpp"

#include "support/escaping.hpp"
#include "support/text.hpp"
#include "tables/bundled_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pzsim::tables {
namespace {

using Row = std::vector<Figure>;

std::string difference_text(const Figure& figure) {
    const std::optional<double> percent = figure.difference();
    return percent && !figure.cell.at_most ? fmt::format("{:+.1f}%", *percent) : "";
}

std::string gain_text(const Figure& figure) {
    if (!figure.cell.at_most || !figure.cell.paper) return "";
    return fmt::format("{:.2f}x", *figure.cell.paper / figure.measured);
}

// How far the farthest sample lies from the mean.
std::string range_text(const Figure& figure) {
    const double farthest = std::max(figure.most - figure.measured, figure.measured - figure.least);
    return figure.least == figure.most ? "" : fmt::format("±{:.1f}%", std::ceil(1e3 * farthest / figure.measured) / 10);
}

std::string clock_text(const Figure& figure) {
    return fmt::format("at {:g} MHz", double(figure.clock_hz) / 1e6);
}

std::string time_text(double seconds) {
    if (seconds >= 0.9995) return fmt::format("{:.2f} s", seconds);
    return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.3g} µs", 1e6 * seconds);
}

std::string value_text(const std::string& key, const Setting& value) {
    if (key.ends_with(".base")) return fmt::format("{:#x}", std::get<int64_t>(value));
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string label(Grid& grid, const Cell& cell, const std::string& prefix) {
    const std::string note = cell.calibrates.empty() ? cell.note : "Calibrated: this cell set " + cell.calibrates + ".";
    return cell.id.substr(prefix.size()) + (cell.is_input ? " (input)" : "") + (cell.is_estimate ? " (estimate)" : "") +
           mark(grid, note);
}

// Adds columns to a grid, but none that would be empty.
struct Columns {
    const std::vector<Row>& rows;
    Grid grid{{}, std::vector<Line>(rows.size()), {}};

    void add_for_rows(const std::string& heading, const std::function<std::string(const Row&)>& text,
                      std::string_view blank = "") {
        Line texts;
        for (const Row& row : rows) texts.push_back(text(row));
        if (std::ranges::all_of(texts, &std::string::empty)) return;
        grid.header.push_back(heading);
        for (size_t n = 0; n < rows.size(); ++n) grid.rows[n].emplace_back(texts[n].empty() ? blank : texts[n]);
    }

    // From each row's first figure.
    void add(const std::string& heading, const std::function<std::string(const Figure&)>& text,
             std::string_view blank = "") {
        add_for_rows(
            heading, [&](const Row& row) { return text(row.front()); }, blank);
    }

    // The different texts, in order.
    Line distinct(const std::function<std::string(const Figure&)>& text, bool of_all_figures = false) const {
        Line texts;
        for (const Row& row : rows)
            for (const Figure& figure : std::span{row}.first(of_all_figures ? row.size() : 1))
                if (const std::string one = text(figure); !one.empty() && std::ranges::count(texts, one) == 0)
                    texts.push_back(one);
        return texts;
    }
};

void add_times(Columns& columns) {
    const Line clocks =
        columns.distinct([](const Figure& figure) { return figure.seconds() ? clock_text(figure) : ""; });
    columns.add(clocks.size() == 1 ? clocks.front() : "time", [&](const Figure& figure) -> std::string {
        if (!figure.seconds()) return "";
        return time_text(*figure.seconds()) + (clocks.size() == 1 ? "" : " " + clock_text(figure));
    });
}

void add_other_counts(Columns& columns) {
    Line counts;
    for (const Row& row : columns.rows)
        for (const std::string& count : row.front().cell.also_counts)
            if (std::ranges::count(counts, count) == 0) counts.push_back(count);
    for (const std::string& count : counts) {
        columns.add(escaped(count, [](char letter) { return letter == '_' ? " " : ""; }), [&](const Figure& figure) {
            return figure.also.contains(count) ? number_text(figure.also.at(count)) : "";
        });
    }
    columns.add(
        "core gates", [](const Figure& figure) { return number_text(figure.cell.gates); }, "-");
    columns.add(
        "added gates", [](const Figure& figure) { return number_text(figure.cell.added_gates); }, "-");
}

// A column for each `name` among the rows' further machines.
void add_twins(Columns& columns, std::string Figure::*name) {
    for (const std::string& twin : columns.distinct(name, true)) {
        const auto on_twin = [&](const Row& row) {
            const auto found = std::ranges::find(row.begin() + 1, row.end(), twin, name);
            return found == row.end() ? "" : number_text(found->measured);
        };
        columns.add_for_rows(twin, on_twin, "-");
    }
}

void add_verdicts(Columns& columns) {
    const size_t before = columns.grid.header.size();
    const auto unit = [](const Figure& figure) { return figure.cell.unit; };
    if (columns.distinct(unit).size() > 1) columns.add("unit", unit);
    columns.add_for_rows("checked by", [](const Row& row) {
        return std::ranges::all_of(row, &Figure::is_right) ? row.front().checked_by : "WRONG";
    });
    const auto leaks = [](const Row& row) {
        std::optional<std::set<LeakKind>> all = row.front().leaks;
        for (const Figure& figure : row)
            if (all && figure.leaks) all->insert(figure.leaks->begin(), figure.leaks->end());
        return leaks_text(all);
    };
    columns.add_for_rows("leaks", leaks, "-");
    columns.grid.last_words = columns.grid.header.size() - before;
}

// Of each row's first figure, by machine.
std::string agreement(const Report& report) {
    struct Score {
        size_t compared = 0, near = 0, limited = 0, within = 0;
    };
    std::map<std::string, Score> scores;
    for (const MeasuredTable& table : report.tables) {
        for (const Row& row : table.rows) {
            const Figure& figure = row.front();
            Score& score = scores[figure.machine];
            score.compared += figure.reproduces_cycles() ? 1 : 0;
            score.near += figure.reproduces_cycles() && std::abs(*figure.difference()) <= tolerance_percent ? 1 : 0;
            score.limited += figure.cell.at_most ? 1 : 0;
            score.within += figure.cell.at_most && !figure.is_over_limit() ? 1 : 0;
        }
    }
    std::string text;
    for (const UsedMachine& used : report.machines) {
        const std::string& machine = used.config.name();
        const Score& score = scores[machine];
        if (score.compared > 0) {
            text += fmt::format(" On {}, {} of {} cycle figures are within {}% of the paper's.", machine, score.near,
                                score.compared, tolerance_percent);
        }
        if (score.limited > 0)
            text += fmt::format(" On {}, {} of {} figures keep to their limit.", machine, score.within, score.limited);
    }
    return text;
}

} // namespace

std::string number_text(std::optional<double> value) {
    if (!value) return "";
    return *value >= 100 ? grouped(std::llround(*value)) : fmt::format("{:.3g}", *value);
}

std::string plain(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "";
}

std::string mark(Grid& grid, const std::string& note) {
    if (note.empty()) return "";
    const auto found = std::ranges::find_if(
        grid.notes, [&](const std::string& other) { return other.substr(other.find(' ') + 1) == note; });
    const std::string label = fmt::format("[{}]", found - grid.notes.begin() + 1);
    if (found == grid.notes.end()) grid.notes.push_back(label + " " + note);
    return " " + label;
}

// A row's first machine gets the full comparison, and the others their figure alone.
Grid lay_out(const MeasuredTable& table) {
    Columns columns{table.rows};
    columns.add(table.prefix, [&](const Figure& figure) { return label(columns.grid, figure.cell, table.prefix); });
    const auto machine = [](const Figure& figure) {
        return std::string{trimmed(fmt::format("{} {}", figure.machine, fmt::join(figure.cell.settings, " ")))};
    };
    const bool has_one_machine = columns.distinct(machine).size() == 1;
    if (!has_one_machine) columns.add("machine", machine);
    columns.grid.first_words = columns.grid.header.size();

    columns.add(
        "paper", [](const Figure& figure) { return number_text(figure.cell.paper); }, "-");
    columns.add("at most", [](const Figure& figure) { return number_text(figure.cell.at_most); });
    columns.add(has_one_machine ? machine(table.rows.front().front()) : "measured", [](const Figure& figure) {
        return (figure.is_over_limit() ? "OVER " : "") + number_text(figure.measured);
    });
    columns.add("off by", difference_text);
    columns.add("gain", gain_text);
    columns.add("range", range_text);
    add_times(columns);
    add_other_counts(columns);
    // Different machines' twins, such as zone-xtensa and lightweight-xtensa, share a column.
    add_twins(columns, has_one_machine ? &Figure::machine : &Figure::core);
    add_verdicts(columns);
    return columns.grid;
}

std::string settings_text(const MachineConfig& machine, const MachineConfig* other) {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : machine.settings()) {
        const bool is_shared =
            other != nullptr && other->settings().contains(key) && other->settings().at(key) == value;
        if ((!is_shared || (key.starts_with("zone.") && has_zone(machine))) && key != "name" && key != "description" &&
            key != "format")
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
                    "the mean of several runs, and its range reaches the farthest. A machine is the preset of its "
                    "name, unless settings follow.",
                    version(), report.seed)};
    const std::vector<std::string> presets = MachineConfig::preset_names();
    std::map<std::string, Line> machines_by_compiler;
    for (const UsedMachine& used : report.machines) {
        const std::string& name = used.config.name();
        machines_by_compiler[used.compiler + " with " + used.flags].push_back(name);
        // All the settings would fill a page.
        const MachineConfig usual = MachineConfig::open(std::ranges::count(presets, name) > 0 ? name : presets.front());
        if (const std::string settings = settings_text(used.config, &usual); !settings.empty())
            paragraphs.push_back(
                fmt::format("Settings of {}, the rest as in the preset {}: {}", name, usual.name(), settings));
    }
    for (const auto& [compiler, machines] : machines_by_compiler)
        paragraphs.push_back(fmt::format("Kernels for {} were built by {}.", fmt::join(machines, ", "), compiler));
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
    const std::string verdict = wrong == 0 ? "Every output was checked and is right."
                                           : fmt::format("{} figures come from runs whose output is WRONG.", wrong);
    paragraphs.push_back(verdict + agreement(report));
    return paragraphs;
}

} // namespace pzsim::tables
