#include "tables/comparison.hpp"

#include "tables/guest_run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pzsim::tables {
namespace {

struct Outcome {
    std::string output;
    int status = 0;
    std::map<std::string, Region> regions; // with the whole program under ""
};

Outcome run(const ComparisonRequest& request, const std::string& path, const Firmware& firmware,
            const MachineConfig& config) {
    Outcome outcome;
    // All get the same name, in case they print it.
    Console console{.output = [&](std::string_view text) { outcome.output += text; }, .arguments = {"firmware"}};
    console.arguments.insert(console.arguments.end(), request.arguments.begin(), request.arguments.end());
    const RunSettings settings{request.engine, request.max_cycles, request.symbols};
    Machine machine = load_guest(config, firmware, std::move(console), settings);

    Stop stop = run_to_end(machine, settings);
    stop.message = fmt::format("{}: {}", path, stop.message);
    outcome.status = exit_status(stop);
    outcome.regions = machine.regions();
    for (const auto& [symbol, region] : outcome.regions) {
        if (region.calls > 0) continue;
        throw Error{
            fmt::format("{} never calls {}; if the compiler inlined it, mark it __attribute__((noipa))", path, symbol)};
    }
    outcome.regions[""] = {1, machine.cycles(), machine.instructions()};
    return outcome;
}

std::string difference(const Outcome& outcome, const Outcome& baseline) {
    if (outcome.output != baseline.output) {
        const auto first = std::ranges::mismatch(outcome.output, baseline.output).in1;
        return fmt::format("its output differs in line {}", 1 + std::count(outcome.output.begin(), first, '\n'));
    }
    if (outcome.status == baseline.status) return "";
    return fmt::format("its exit status is {}, not {}", outcome.status, baseline.status);
}

} // namespace

Comparison compare(const ComparisonRequest& request) {
    if (request.firmware.size() < 2)
        throw Error{"give at least two programs: pzsim compare A.elf B.elf --measure SYMBOL"};
    // A wrong file or name is refused before anything runs.
    std::vector<Firmware> programs;
    for (const std::string& path : request.firmware) {
        programs.push_back(Firmware::open(path));
        for (const std::string& symbol : request.symbols) programs.back().symbol(symbol);
    }

    Comparison comparison;
    std::vector<Outcome> outcomes;
    for (size_t n = 0; n < programs.size(); ++n) {
        const MachineConfig machine = request.machine_for(programs[n]);
        outcomes.push_back(run(request, request.firmware[n], programs[n], machine));
        comparison.runs.push_back({request.firmware[n], machine, programs[n].size(), outcomes[n].status,
                                   difference(outcomes[n], outcomes.front())});
    }
    for (const std::string& symbol : request.symbols.empty() ? std::vector<std::string>{""} : request.symbols) {
        if (std::ranges::count(comparison.rows, symbol, &Comparison::Row::symbol) > 0) continue;
        for (size_t n = 0; n < programs.size(); ++n) {
            const Region& region = outcomes[n].regions.at(symbol);
            comparison.rows.push_back({symbol, n, region, symbol.empty() ? 0 : programs[n].symbol(symbol).size,
                                       double(outcomes.front().regions.at(symbol).cycles) / double(region.cycles)});
        }
    }
    return comparison;
}

} // namespace pzsim::tables
