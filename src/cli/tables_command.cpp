#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "tables/reports/formats.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace pzsim::cli {
namespace {

using namespace tables;
using Json = nlohmann::ordered_json;

// Counts stay whole numbers.
Json number(std::optional<double> value) {
    if (!value) return {};
    return *value == std::round(*value) ? Json(std::llround(*value)) : Json(*value);
}

Json to_json(const Report& report, const CommonOptions& common) {
    Json cells = Json::array(), skipped = Json::array(), machines;
    for (const Figure& figure : report.figures()) {
        Json leaks = figure.leaks ? Json::array() : Json();
        for (const LeakKind kind : figure.leaks.value_or(std::set<LeakKind>{})) leaks.push_back(leak_name(kind));
        cells.push_back({{"id", figure.cell.id},
                         {"machine", figure.machine},
                         {"paper", number(figure.cell.paper)},
                         {"measured", number(figure.measured)},
                         {"unit", figure.cell.unit},
                         {"difference_percent", number(figure.difference())},
                         {"least", number(figure.least)},
                         {"most", number(figure.most)},
                         {"samples", figure.samples},
                         {"seconds", number(figure.seconds())},
                         {"checked_by", figure.checked_by},
                         {"correct", figure.is_right},
                         {"leaks", leaks},
                         {"role", figure.role()},
                         {"note", figure.cell.note},
                         {"set", figure.cell.settings},
                         {"estimate", figure.cell.is_estimate},
                         {"at_most", number(figure.cell.at_most)},
                         {"gates", number(figure.cell.gates)}});
        for (const auto& [count, value] : figure.also) cells.back()[count] = number(value);
    }
    for (const Skipped& cell : report.skipped)
        skipped.push_back({{"id", cell.id}, {"machine", cell.machine}, {"reason", cell.reason}});
    for (const auto& [config, compiler, flags] : report.machines)
        machines[config.name()] = {{"compiler", compiler}, {"flags", flags}, {"settings", settings_json(config)}};
    return {{"cells", cells},
            {"skipped", skipped},
            {"machines", machines},
            {"seed", report.seed},
            {"engine", engine_name(common.engine)},
            {"plugins", common.plugins},
            {"version", version()}};
}

} // namespace

int tables_command(const CommonOptions& common, const TablesOptions& options) {
    const OutputFile json{common.json}, html{options.html};
    if (json.wanted() && common.json == options.html)
        throw Error{fmt::format("--json and --html both name '{}'; give each its own file", options.html)};

    ProgressLine progress{common.quiet};
    const auto show = [&](size_t done, size_t total) { progress.show(fmt::format("{} of {} runs", done, total)); };
    const Report report = measure_tables({options.prefixes,
                                          common.machine,
                                          common.settings,
                                          {common.plugins.begin(), common.plugins.end()},
                                          common.engine,
                                          common.max_cycles,
                                          options.seed,
                                          options.jobs,
                                          show});
    progress.clear();

    const bool prints = !json.is_stdout() && !html.is_stdout();
    if (prints) fmt::print("{}", options.format == "csv" ? as_csv(report) : formatted(lay_out(report), options.format));
    json.write_json(to_json(report, common));
    html.write(as_html(report));

    // CSV has no place for remarks.
    for (const Skipped& cell : report.skipped)
        if (prints && options.format == "csv")
            fmt::print(stderr, "pzsim: skipped {} on {}: {}\n", cell.id, cell.machine, cell.reason);
    int status = 0;
    for (const Figure& figure : report.figures()) {
        if (figure.leaks_more_than_promised) {
            fmt::print(stderr, "pzsim: {} on {} leaks ({}); 'pzsim kernel --check' shows where\n", figure.cell.id,
                       figure.machine, leaks_text(figure.leaks));
            status = status::leak;
        }
        if (figure.is_right) continue;
        fmt::print(stderr, "pzsim: {} on {}: the output differs from {}'s\n", figure.cell.id, figure.machine,
                   figure.checked_by);
        status = status::wrong_result;
    }
    return status;
}

} // namespace pzsim::cli
