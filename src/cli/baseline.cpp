#include "cli/baseline.hpp"

#include "support/escaping.hpp"
#include "support/grid.hpp"
#include "support/input_file.hpp"
#include "support/text.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace pzsim::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t largest_file_kib = 512 << 10;
constexpr size_t most_listed = 20;

struct Change {
    std::string name;
    uint64_t before, now;
};

double parse_tolerance(const std::string& typed) {
    std::string_view text = trimmed(typed);
    if (text.ends_with('%')) text = trimmed(text.substr(0, text.size() - 1));
    double percent = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), percent);
    if (problem != std::errc{} || end != text.end() || !std::isfinite(percent) || percent < 0)
        throw Error{fmt::format("--tolerance is '{}'; give a percentage, such as 2% or 0.5%", typed)};
    return percent;
}

// Throws if the document is not that of a run.
Baseline::Figures figures_of(const Json& run) {
    const auto count = [](const Json& of, const char* key) { return of.at(key).get_ref<const uint64_t&>(); };
    Baseline::Figures figures{run.value("machine", ""), {{"cycles", count(run, "cycles")}}, {}};
    if (run.contains("peak_stack")) figures.limited["peak stack"] = count(run, "peak_stack");
    const Json regions = run.value("regions", Json::object());
    for (const auto& [name, region] : regions.items()) {
        figures.limited["cycles of " + name] = count(region, "cycles");
        figures.measured.push_back(name);
    }
    for (const Json& function : run.value("functions", Json::array()))
        figures.functions[function.at("name")] += count(function.at("self"), "cycles");
    return figures;
}

std::string listing(const std::string& heading, const std::vector<Change>& changes) {
    Grid grid{{heading, "before", "now", "rise", ""}, {}, {}, 0};
    for (const auto& [name, before, now] : std::span{changes}.first(std::min(changes.size(), most_listed))) {
        grid.rows.push_back(
            {"  " + printable(name), grouped(before), grouped(now), "+" + grouped(now - before),
             before == 0 ? "new" : fmt::format("+{:.2f}%", 100 * double(now - before) / double(before))});
    }
    const size_t rest = changes.size() - grid.rows.size();
    return changes.empty() ? "" : aligned(grid) + (rest == 0 ? "" : fmt::format("  and {} more\n", rest));
}

Json changes_json(const std::vector<Change>& changes) {
    Json list = Json::array();
    for (const auto& [name, before, now] : changes) list.push_back({{"name", name}, {"before", before}, {"now", now}});
    return list;
}

} // namespace

Baseline::Baseline(std::string path, const std::string& tolerance)
    : path_(std::move(path)), tolerance_percent_(tolerance.empty() ? 0 : parse_tolerance(tolerance)) {
    const std::string text = read_input_file(path_, "a run's JSON", largest_file_kib);
    try {
        // The lists by line and by instruction are long, and a document that nests deeply is no run's.
        const auto is_needed = [](int depth, Json::parse_event_t event, const Json& parsed) {
            return depth < 8 &&
                   !(depth == 1 && event == Json::parse_event_t::key && (parsed == "code" || parsed == "lines"));
        };
        const Json run = Json::parse(text, is_needed);
        old_ = figures_of(run);
        if (run.contains("exit") && run["exit"].value("status", 0) != 0)
            throw Error{
                fmt::format("{}: that run failed, so it is no baseline; record one that ends with status 0", path_)};
    } catch (const Json::exception&) {
        throw Error{fmt::format("{}: this is not the JSON of a run; write one with 'pzsim profile FIRMWARE --json {}'",
                                path_, path_)};
    }
}

bool Baseline::is_met_by(Json& document, bool quiet) const {
    const Figures now = figures_of(document);
    if (!old_.machine.empty() && old_.machine != now.machine)
        fmt::print(stderr, "pzsim: note: {} was recorded on the machine {}\n", path_, printable(old_.machine));

    std::vector<Change> worse, grown;
    for (const auto& [name, before] : old_.limited) {
        const uint64_t amount = now.limited.at(name);
        if (amount > before && 100 * double(amount - before) > tolerance_percent_ * double(before))
            worse.push_back({name, before, amount});
    }
    for (const auto& [name, cycles] : old_.functions.empty() ? Amounts{} : now.functions) {
        const uint64_t before = old_.functions.contains(name) ? old_.functions.at(name) : 0;
        if (cycles > before) grown.push_back({name, before, cycles});
    }
    std::ranges::stable_sort(grown, std::greater{}, [](const Change& change) { return change.now - change.before; });
    document["baseline"] = {{"file", path_},
                            {"tolerance_percent", tolerance_percent_},
                            {"worse", changes_json(worse)},
                            {"grown_functions", changes_json(grown)}};

    if (!worse.empty()) {
        fmt::print(stderr, "pzsim: worse than {}, with a tolerance of {:g}%\n{}{}", path_, tolerance_percent_,
                   listing("What rose", worse), listing("Functions that grew", grown));
        if (old_.functions.empty())
            fmt::print(stderr, "pzsim: note: to see which functions grew, record the baseline with 'pzsim profile'\n");
    } else if (!quiet) {
        fmt::print(stderr, "pzsim: no worse than {}: {} cycles, and {} before\n", path_,
                   grouped(now.limited.at("cycles")), grouped(old_.limited.at("cycles")));
    }
    return worse.empty();
}

} // namespace pzsim::cli
