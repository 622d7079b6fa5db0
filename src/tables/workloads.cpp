#include "tables/workloads.hpp"

#include "tables/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pzsim::tables {
namespace {

// For variants that are not constant-time.
constexpr unsigned varying_samples = 4;

std::string problem_key(const Cell& cell) {
    return fmt::format("{} {} {}", cell.kernel, cell.shape, cell.decrypts);
}

std::string key(const Cell& cell, const MachineConfig& machine) {
    return fmt::format("{} {} {} {} {} {}", problem_key(cell), cell.variant, cell.program, cell.samples,
                       fmt::join(cell.settings, " "), machine.name());
}

double mean(const std::vector<double>& values, const std::string& count) {
    const double exact = std::reduce(values.begin(), values.end()) / double(values.size());
    return count == "ipc" || count == "seconds" ? exact : std::round(exact);
}

} // namespace

uint64_t clock_of(const Cell& cell, const MachineConfig& machine) {
    return cell.clock_hz != 0 ? cell.clock_hz : uint64_t(*machine.number("core.clock_hz"));
}

std::string Workloads::add(const Cell& cell, const MachineConfig& machine, const std::string& count) {
    Workload fresh{cell, machine, cell.checked_by};
    if (cell.program.empty()) {
        const Kernel& kernel = find_kernel(cell.kernel);
        const Variant& variant = kernel.variant(cell.variant);
        if (std::string problem = obstacle(kernel, variant, machine); !problem.empty()) return problem;
        fresh.checked_by = kernel.checked_by;
        fresh.protection = variant.protection;
    } else if (std::string problem = program_obstacle(cell.program, machine); !problem.empty()) {
        return problem;
    }
    const bool is_steady = !cell.program.empty() || fresh.protection == Protection::ConstantTime;
    fresh.samples.resize(cell.samples != 0 ? cell.samples : is_steady ? 1 : varying_samples);

    Workload& workload = workloads_.try_emplace(key(cell, machine), std::move(fresh)).first->second;
    if (!cell.measure.empty() && std::ranges::count(workload.measure, cell.measure) == 0)
        workload.measure.push_back(cell.measure);
    if (count == "accesses") workload.counts_accesses = true;
    return "";
}

void Workloads::run(const Request& request) {
    // A sample's inputs are the same for every variant and machine, so its answer is worked out once.
    std::map<std::string, std::vector<Task>> tasks;
    std::vector<std::pair<const Cell*, unsigned>> to_prepare;
    std::vector<Workload*> to_run;
    for (auto& [name, workload] : workloads_) {
        to_run.push_back(&workload);
        std::vector<Task>& shared = tasks[problem_key(workload.cell)];
        for (; workload.cell.program.empty() && shared.size() < workload.samples.size(); shared.emplace_back())
            to_prepare.emplace_back(&workload.cell, shared.size());
    }
    in_parallel(to_prepare.size(), request.jobs, {}, [&](size_t n) {
        const auto [cell, sample] = to_prepare[n];
        Random random{request.seed, sample};
        const Kernel& kernel = find_kernel(cell->kernel);
        tasks.at(problem_key(*cell))[sample] = kernel.task(kernel.random_inputs(cell->shape, random), cell->decrypts);
    });
    in_parallel(to_run.size(), request.jobs, request.progress,
                [&](size_t n) { to_run[n]->run(tasks.at(problem_key(to_run[n]->cell)), request); });
}

void Workloads::Workload::run(std::span<const Task> tasks, const Request& request) {
    RunSettings settings{request.engine, request.max_cycles, measure};
    if (!cell.program.empty()) {
        std::ranges::fill(samples, run_program(machine, cell.program, cell.prints, settings));
        return;
    }
    const Kernel& kernel = find_kernel(cell.kernel);
    const Code code = Code::bundled(kernel, kernel.variant(cell.variant), machine);
    footprint = code.footprint;
    settings.counts_accesses = counts_accesses;
    has_secrets = settings.checks_leaks = std::ranges::any_of(
        tasks.front().inputs, [](const Operand& input) { return input.storage != Storage::Public; });
    samples = run_samples(machine, code, tasks.first(samples.size()), settings);
}

std::vector<double> Workloads::Workload::values(const Cell& of, const std::string& count) const {
    std::vector<double> result;
    for (const KernelRun& run : samples) {
        const Region& region = of.measure.empty() ? run.kernel : run.regions.at(of.measure);
        const auto each_call = [&](uint64_t total) { return std::round(double(total) / double(region.calls)); };
        std::map<std::string, double> counts{{"cycles", each_call(region.cycles)},
                                             {"instructions", each_call(region.instructions)},
                                             {"seconds", each_call(region.cycles) / double(clock_of(of, machine))},
                                             {"ipc", double(region.instructions) / double(region.cycles)},
                                             {"calls", region.calls},
                                             {"total_cycles", region.cycles},
                                             {"scratchpad_bytes", run.scratchpad_bytes},
                                             {"device_cycles", run.device_cycles},
                                             {"stack_bytes", run.stack_bytes}};
        if (cell.program.empty()) counts["accesses"] = double(run.accesses);
        if (footprint) counts.insert({{"code_bytes", footprint->code_bytes}, {"data_bytes", footprint->data_bytes}});
        if (!counts.contains(count))
            throw Error{fmt::format("the cell {} has no count '{}'; docs/tables.md lists them", of.id, count)};
        result.push_back(counts.at(count));
    }
    return result;
}

Figure Workloads::figure(const Cell& cell, const MachineConfig& machine, const std::string& count) const {
    const Workload& workload = workloads_.at(key(cell, machine));
    const std::vector<double> values = workload.values(cell, count);
    Figure figure{.cell = cell,
                  .machine = machine.name(),
                  .clock_hz = clock_of(cell, machine),
                  .measured = mean(values, count),
                  .least = std::ranges::min(values),
                  .most = std::ranges::max(values),
                  .samples = unsigned(values.size()),
                  .checked_by = workload.checked_by,
                  .is_right = std::ranges::all_of(workload.samples, &KernelRun::is_right)};
    if (!workload.has_secrets) return figure;
    std::set<LeakKind>& leaks = figure.leaks.emplace();
    for (const Finding& finding : workload.samples.front().findings) leaks.insert(finding.kind);
    const bool leaves_zone = leaks.contains(LeakKind::Escape) || leaks.contains(LeakKind::Residue);
    figure.leaks_more_than_promised = workload.protection == Protection::ConstantTime
                                          ? !leaks.empty()
                                          : workload.protection == Protection::Isolated && leaves_zone;
    return figure;
}

} // namespace pzsim::tables
