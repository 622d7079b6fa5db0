#include "cli/output.hpp"
#include "cli/output_paths.hpp"
#include "tables/reports/formats.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using namespace tables;
using Json = nlohmann::ordered_json;

Json to_json(const Comparison& comparison, const CommonOptions& common, const CompareOptions& options) {
    Json runs = Json::array(), rows = Json::array(), machines;
    for (const Comparison::Run& run : comparison.runs) {
        runs.push_back({{"firmware", run.firmware},
                        {"machine", run.machine.name()},
                        {"program_bytes", run.program_bytes},
                        {"status", run.status},
                        {"same_output", run.difference.empty()}});
        machines[run.machine.name()] = {{"settings", settings_json(run.machine)}};
    }
    for (const Comparison::Row& row : comparison.rows) {
        rows.push_back({{"region", row.symbol.empty() ? Json() : Json(row.symbol)},
                        {"firmware", comparison.runs[row.run].firmware},
                        {"calls", row.region.calls},
                        {"cycles", row.region.cycles},
                        {"instructions", row.region.instructions},
                        {"function_bytes", row.symbol.empty() ? Json() : Json(row.function_bytes)},
                        {"speed_up", row.speed_up}});
    }
    return {{"rows", rows},
            {"runs", runs},
            {"machines", machines},
            {"plugins", common.plugins},
            {"arguments", options.arguments},
            {"engine", engine_name(common.engine)},
            {"version", version()}};
}

} // namespace

int compare_command(const CommonOptions& common, const CompareOptions& options) {
    Paths paths;
    for (const std::string& firmware : options.firmware) paths.inputs.push_back({"the firmware", firmware});
    const bool prints = !check_paths(common, paths);
    const auto machine_for = [&](const Firmware& firmware) { return common.open_machine(firmware.default_machine()); };
    const Comparison comparison =
        compare({options.firmware, options.arguments, options.measure, machine_for, common.engine, common.max_cycles});

    if (prints)
        fmt::print("{}", options.format == "csv" ? as_csv(comparison) : formatted(lay_out(comparison), options.format));
    write_json(common.json, to_json(comparison, common, options));
    int status = 0;
    for (const Comparison::Run& run : comparison.runs) {
        if (run.difference.empty()) continue;
        fmt::print(stderr, "pzsim: {} does not do what {} does: {}\n", run.firmware, options.firmware.front(),
                   run.difference);
        status = status::wrong_result;
    }
    return status;
}

} // namespace pzsim::cli
