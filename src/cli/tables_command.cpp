#include "cli/output_paths.hpp"
#include "cli/tables_request.hpp"
#include "tables/reports/formats.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using namespace tables;
using Json = nlohmann::ordered_json;

Json to_json(const Report& report, const CommonOptions& common) {
    Json cells = Json::array(), skipped = Json::array(), machines;
    for (const Figure& figure : report.figures()) {
        Json leaks = figure.leaks ? Json::array() : Json();
        for (const LeakKind kind : figure.leaks.value_or(std::set<LeakKind>{})) leaks.push_back(leak_name(kind));
        cells.push_back({{"id", figure.cell.id},
                         {"machine", figure.machine},
                         {"paper", number_json(figure.cell.paper)},
                         {"measured", number_json(figure.measured)},
                         {"unit", figure.cell.unit},
                         {"difference_percent", number_json(figure.difference())},
                         {"least", number_json(figure.least)},
                         {"most", number_json(figure.most)},
                         {"samples", figure.samples},
                         {"seconds", number_json(figure.seconds())},
                         {"checked_by", figure.checked_by},
                         {"correct", figure.is_right},
                         {"leaks", leaks},
                         {"role", figure.role()},
                         {"note", figure.cell.note},
                         {"set", figure.cell.settings},
                         {"estimate", figure.cell.is_estimate},
                         {"at_most", number_json(figure.cell.at_most)},
                         {"gates", number_json(figure.cell.gates)},
                         {"added_gates", number_json(figure.cell.added_gates)}});
        for (const auto& [count, value] : figure.also) cells.back()[count] = number_json(value);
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

Request tables_request(const CommonOptions& common, const TablesOptions& options, ProgressLine& progress) {
    const auto show = [&progress](size_t done, size_t total) {
        progress.show(fmt::format("{} of {} runs", done, total));
    };
    return {options.prefixes,
            common.machine,
            common.settings,
            {common.plugins.begin(), common.plugins.end()},
            common.engine,
            common.max_cycles,
            options.seed,
            options.jobs,
            show};
}

int tables_command(const CommonOptions& common, const TablesOptions& options) {
    const bool prints = !check_paths(common, {{{"--html", options.html}}});
    ProgressLine progress{common.quiet};
    const Report report = measure_tables(tables_request(common, options, progress));
    progress.clear();

    if (prints) fmt::print("{}", options.format == "csv" ? as_csv(report) : formatted(lay_out(report), options.format));
    if (!common.json.empty()) write_json(common.json, to_json(report, common));
    if (!options.html.empty()) write_output(options.html, as_html(report));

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
