#include "tables/report.hpp"

#include "tables/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <thread>

namespace pzsim::tables {
namespace {

// For variants that are not constant-time.
constexpr unsigned varying_samples = 4;

// A kernel's variant on inputs of one shape, on one machine. Cells that measure different parts of it share it.
struct Workload {
    Kernel kernel;
    Variant variant;
    std::string shape;
    MachineConfig machine;
    std::vector<std::string> measure{};
    std::vector<KernelRun> samples{};
};

// Calls work(0) to work(count - 1), and passes on the error of the lowest that fails.
void in_parallel(size_t count, const Request& request, const std::function<void(size_t)>& work) {
    std::mutex mutex;
    size_t started = 0, done = 0;
    std::map<size_t, std::exception_ptr> failures;
    const auto worker = [&] {
        std::unique_lock lock{mutex};
        while (started < count && failures.empty()) {
            const size_t n = started++;
            lock.unlock();
            try {
                work(n);
                lock.lock();
            } catch (...) {
                lock.lock();
                failures[n] = std::current_exception();
            }
            request.progress(++done, count);
        }
    };
    {
        const size_t jobs = request.jobs == 0 ? std::thread::hardware_concurrency() : request.jobs;
        std::vector<std::jthread> others;
        while (others.size() + 1 < std::min(jobs, count)) others.emplace_back(worker);
        worker();
    }
    if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

class Workloads {
public:
    // Returns what is in the way, or "".
    std::string add(const Cell& cell, const MachineConfig& machine) {
        const Kernel kernel = find_kernel(cell.kernel);
        const Variant& variant = kernel.variant(cell.variant);
        if (std::string problem = obstacle(kernel, variant, machine); !problem.empty()) return problem;
        const Workload fresh{kernel, variant, cell.shape, machine};
        Workload& workload = workloads_.try_emplace(key(cell, machine.name()), fresh).first->second;
        workload.samples.resize(variant.protection == Protection::ConstantTime ? 1 : varying_samples);
        if (!cell.measure.empty()) workload.measure.push_back(cell.measure);
        return "";
    }

    void run(const Request& request) {
        std::vector<std::pair<Workload*, unsigned>> runs;
        for (auto& entry : workloads_)
            for (unsigned sample = 0; sample < entry.second.samples.size(); ++sample)
                runs.emplace_back(&entry.second, sample);
        in_parallel(runs.size(), request, [&](size_t n) { run_sample(*runs[n].first, runs[n].second, request); });
    }

    std::optional<Figure> figure(const Cell& cell, const std::string& machine, uint64_t clock_hz) const {
        const auto found = workloads_.find(key(cell, machine));
        if (found == workloads_.end()) return std::nullopt;
        const Workload& workload = found->second;
        std::vector<uint64_t> values;
        for (const KernelRun& run : workload.samples) {
            const Region& region = cell.measure.empty() ? run.kernel : run.regions.at(cell.measure);
            values.push_back(cell.unit == "bytes" ? run.scratchpad_bytes : mean(region.cycles, region.calls));
        }
        std::set<LeakKind> leaks;
        for (const Finding& finding : workload.samples.front().findings) leaks.insert(finding.kind);
        const Protection promise = workload.variant.protection;
        const bool leaves_zone = leaks.contains(LeakKind::Escape) || leaks.contains(LeakKind::Residue);
        return Figure{cell,
                      machine,
                      mean(std::reduce(values.begin(), values.end()), values.size()),
                      std::ranges::min(values),
                      std::ranges::max(values),
                      unsigned(values.size()),
                      workload.kernel.checked_by,
                      std::ranges::all_of(workload.samples, &KernelRun::is_right),
                      clock_hz,
                      leaks,
                      promise == Protection::ConstantTime ? !leaks.empty()
                                                          : promise == Protection::Isolated && leaves_zone};
    }

private:
    static uint64_t mean(uint64_t sum, uint64_t count) { return (sum + count / 2) / count; }

    static std::string key(const Cell& cell, const std::string& machine) {
        return fmt::format("{} {} {} {}", cell.kernel, cell.variant, cell.shape, machine);
    }

    // A sample's inputs are the same for every variant and machine.
    static void run_sample(Workload& workload, unsigned sample, const Request& request) {
        Random random{request.seed, sample};
        const Task task = workload.kernel.task(workload.kernel.random_inputs(workload.shape, random));
        const Code code = Code::bundled(workload.kernel, workload.variant, workload.machine);
        workload.samples[sample] = run_kernel(
            workload.machine, code, task, {request.engine, request.max_cycles, workload.measure, {}, {}, sample == 0});
    }

    std::map<std::string, Workload> workloads_;
};

std::vector<MachineConfig> machines_for(const Table& table, const Request& request) {
    std::vector<MachineConfig> machines;
    for (const std::string& name : request.machine.empty() ? table.machines : std::vector{request.machine})
        machines.push_back(MachineConfig::open(name, request.settings));
    return machines;
}

MeasuredTable collect(const Table& table, const std::vector<MachineConfig>& machines, const Workloads& workloads) {
    MeasuredTable measured{table.title, table.prefix, {}, {}};
    const MachineConfig papers_own = MachineConfig::open(table.machines.front());
    for (const Cell& cell : table.cells) {
        std::vector<Figure> row;
        for (const MachineConfig& machine : machines) {
            std::optional<Figure> figure = workloads.figure(cell, machine.name(), table.clock_hz);
            if (!figure) continue;
            if (machine.settings() != papers_own.settings()) figure->cell.calibrates = figure->cell.note = "";
            if (std::ranges::count(measured.machines, machine.name()) == 0) measured.machines.push_back(machine.name());
            row.push_back(std::move(*figure));
        }
        if (!row.empty()) measured.rows.push_back(std::move(row));
    }
    return measured;
}

} // namespace

std::optional<double> Figure::difference() const {
    return cell.paper ? std::optional{100 * (double(measured) / double(*cell.paper) - 1)} : std::nullopt;
}

std::optional<double> Figure::seconds() const {
    return cell.unit == "cycles" ? std::optional{double(measured) / double(clock_hz)} : std::nullopt;
}

std::string leaks_text(const std::set<LeakKind>& leaks) {
    std::string text;
    for (const LeakKind kind : leaks) text += fmt::format("{}{}", text.empty() ? "" : " ", leak_name(kind));
    return text.empty() ? "none" : text;
}

std::vector<Figure> Report::figures() const {
    std::vector<Figure> all;
    for (const MeasuredTable& table : tables)
        for (const std::vector<Figure>& row : table.rows) all.insert(all.end(), row.begin(), row.end());
    return all;
}

const UsedMachine& Report::machine(const std::string& name) const {
    return *std::ranges::find_if(machines, [&](const UsedMachine& used) { return used.config.name() == name; });
}

Report measure_tables(const Request& request) {
    const std::vector<Table> tables = select_tables(request.prefixes);
    Report report{{}, {}, {}, request.seed};
    Workloads workloads;
    for (const Table& table : tables) {
        for (const MachineConfig& machine : machines_for(table, request)) {
            const auto is_this = [&](const UsedMachine& used) { return used.config.name() == machine.name(); };
            for (const Cell& cell : table.cells) {
                if (std::string reason = workloads.add(cell, machine); !reason.empty()) {
                    report.skipped.push_back({cell.id, machine.name(), std::move(reason)});
                } else if (std::ranges::none_of(report.machines, is_this)) {
                    auto [compiler, flags] = compiler_and_flags(machine);
                    report.machines.push_back({machine, std::move(compiler), std::move(flags)});
                }
            }
        }
    }
    if (report.machines.empty()) {
        throw Error{fmt::format("none of these cells can run: {}; choose other cells or another --machine",
                                report.skipped.front().reason)};
    }
    workloads.run(request);
    for (const Table& table : tables) {
        MeasuredTable measured = collect(table, machines_for(table, request), workloads);
        if (!measured.rows.empty()) report.tables.push_back(std::move(measured));
    }
    return report;
}

} // namespace pzsim::tables
