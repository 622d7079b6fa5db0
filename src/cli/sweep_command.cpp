#include "cli/output_paths.hpp"
#include "cli/tables_request.hpp"
#include "tables/reports/formats.hpp"
#include "tables/sweep.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using namespace tables;
using Json = nlohmann::ordered_json;

Json to_json(const Sweep& sweep, const SweepRequest& request) {
    Json rows = Json::array(), axes, machines;
    for (const Sweep::Axis& axis : sweep.axes) axes[axis.key] = axis.values;
    for (const Sweep::Subject& subject : sweep.subjects) {
        for (size_t row = 0; row < sweep.rows.size(); ++row) {
            const Sweep::Result& result = subject.results[row];
            const Json settings = settings_json(*result.machine);
            Json varied;
            for (size_t axis = 0; axis < sweep.axes.size(); ++axis)
                varied[sweep.axes[axis].key] = settings.value(sweep.axes[axis].key, Json(sweep.rows[row][axis]));
            rows.push_back({{"settings", varied},
                            {"subject", subject.name},
                            {"machine", result.machine->name()},
                            {"measured", number_json(result.measured)},
                            {"unit", subject.unit},
                            {"speed_up", number_json(result.speed_up)},
                            {"instructions", result.instructions ? Json(*result.instructions) : Json()},
                            {"status", number_json(result.status)},
                            {"stalls", result.stalls},
                            {"problem", result.problem.empty() ? Json() : Json(result.problem)}});
            machines.emplace(result.machine->name(), Json{{"settings", settings}});
        }
    }
    return {{"rows", rows},
            {"vary", axes},
            {"machines", machines},
            {"firmware", request.firmware.empty() ? Json() : Json(request.firmware)},
            {"arguments", request.arguments},
            {"seed", request.seed},
            {"plugins", request.plugins},
            {"engine", engine_name(request.engine)},
            {"version", version()}};
}

int status_of(Sweep::Result::Failure failure) {
    using enum Sweep::Result::Failure;
    switch (failure) {
    case Refused: return status::refused;
    case Limit: return status::limit_reached;
    case Fault: return status::guest_fault;
    default: return status::wrong_result;
    }
}

} // namespace

int sweep_command(const CommonOptions& common, const TablesOptions& options, const RunOptions& run,
                  const std::vector<std::string>& vary) {
    const bool prints = !check_paths(common, {{{"--html", options.html}}, {{"the firmware", run.firmware}}});
    ProgressLine progress{common.quiet};
    const SweepRequest request{
        tables_request(common, options, progress), vary, run.firmware, run.placement, run.arguments, run.measure};
    const Sweep sweep = run_sweep(request);
    progress.clear();

    if (prints) write_output("-", options.format == "csv" ? as_csv(sweep) : formatted(lay_out(sweep), options.format));
    if (!common.json.empty()) write_json(common.json, to_json(sweep, request));
    if (!options.html.empty()) write_output(options.html, as_html(sweep));
    for (const Sweep::Subject& subject : sweep.subjects) {
        for (size_t row = 0; row < sweep.rows.size(); ++row) {
            const Sweep::Result& result = subject.results[row];
            if (result.problem.empty()) continue;
            std::fflush(stdout);
            fmt::print(stderr, "pzsim: {} with {}: {}\n", subject.name, sweep.label(row), result.problem);
            return status_of(result.failure);
        }
    }
    return 0;
}

} // namespace pzsim::cli
