// Times the library as a platform uses it: in quanta, on the host's memory, and in numbers.
#include "comparison.hpp"
#include "groups.hpp"
#include "rtl/rtl_core.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <fstream>

namespace pzsim::benchmark {
namespace {

constexpr Address ram_base = 0x1000'0000;
constexpr size_t ram_bytes = 16 << 20;

Machine loaded(const MachineConfig& config, const Firmware& firmware) {
    Machine machine{config};
    machine.load(firmware);
    return machine;
}

// In millions of instructions a second, translation included; the best of three.
template <class Run>
double mips(const MachineConfig& config, const Firmware& firmware, Run run) {
    double best = 0;
    for (int n = 0; n < 3; ++n) {
        Machine machine = loaded(config, firmware);
        const double seconds = cpu_seconds([&] { run(machine); });
        best = std::max(best, double(machine.instructions()) / seconds / 1e6);
    }
    return best;
}

// What one quantum runs over is taken from the next, so they average 1,000 cycles.
void run_in_quanta(Machine& machine) {
    for (uint64_t goal = 1000; machine.run_quantum(goal - machine.cycles()).reason == StopReason::CycleLimit;)
        goal += 1000;
}

void run_in_exact_slices(Machine& machine) {
    while (machine.run(1000).reason == StopReason::CycleLimit) {
    }
}

double mips_on_host_memory(const MachineConfig& config, const Firmware& firmware, int sharing, uint64_t cycles) {
    void* const bytes = mmap(nullptr, ram_bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    const double speed = mips(config, firmware, [&](Machine& machine) {
        machine.unmap(ram_base, ram_bytes);
        machine.map_memory(ram_base, {static_cast<uint8_t*>(bytes), ram_bytes});
        machine.load(firmware);
        machine.run(cycles);
    });
    munmap(bytes, ram_bytes);
    return speed;
}

// Returns the speed of a whole run.
double time_slices(const std::vector<std::string>& files) {
    const MachineConfig config = MachineConfig::open("zone");
    fmt::print("\n{:<18}{:>8}{:>16}{:>16}{:>16}{:>16}\n", "MIPS on zone", "whole", "quanta", "exact slices",
               "shared memory", "other memory");
    std::array<std::vector<double>, 5> columns;
    const auto print_row = [](std::string_view name, const std::array<double, 5>& row) {
        fmt::print("  {:<16}{:>8.0f}", name, row[0]);
        for (size_t n = 1; n < row.size(); ++n) fmt::print("{:>9.0f} ({:>3.0f}%)", row[n], 100 * row[n] / row[0]);
        fmt::print("\n");
    };
    for (size_t n = 0; n < files.size(); ++n) {
        const Firmware firmware = Firmware::open(files[n]);
        const std::array row{mips(config, firmware, [](Machine& machine) { machine.run(); }),
                             mips(config, firmware, run_in_quanta), mips(config, firmware, run_in_exact_slices),
                             mips_on_host_memory(config, firmware, MAP_SHARED, no_limit),
                             mips_on_host_memory(config, firmware, MAP_PRIVATE, 50'000'000)};
        print_row(main_workloads[n], row);
        for (size_t column = 0; column < row.size(); ++column) columns[column].push_back(row[column]);
    }
    std::array<double, 5> means{};
    std::ranges::transform(columns, means.begin(), geometric_mean);
    print_row("geometric mean", means);
    return means[0];
}

// With the page tables, of which a sparse address space needs many.
double resident_megabytes() {
    std::ifstream status{"/proc/self/status"};
    double kib = 0;
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("VmRSS:") || line.starts_with("VmPTE:")) kib += std::stod(line.substr(6));
    return kib * 1024 / 1e6;
}

void time_machines(const std::string& elf, double whole_mips) {
    constexpr int count = 1000;
    const Firmware firmware = Firmware::open(elf);
    std::vector<Machine> machines;
    const double before = resident_megabytes();
    const double seconds = cpu_seconds([&] {
        for (int n = 0; n < count; ++n) machines.push_back(loaded(MachineConfig::open("zone"), firmware));
    });
    fmt::print("\nreading the preset, making a machine and loading it: {:.2f} ms, or {:.1f} million instructions\n",
               1e3 * seconds / count, seconds / count * whole_mips);
    fmt::print("{} machines: {:.0f} MB when loaded", count, resident_megabytes() - before);
    for (Machine& machine : machines) machine.run(200'000);
    fmt::print(", {:.0f} MB after 200,000 cycles each\n", resident_megabytes() - before);

    std::optional<Checkpoint> saved;
    const double saving = cpu_seconds([&] { saved = machines[0].checkpoint(); });
    const double restoring = cpu_seconds([&] { machines[0].restore(*saved); });
    fmt::print("a checkpoint: {} bytes, {:.1f} ms to take, {:.1f} ms to restore\n", saved->to_bytes().size(),
               1e3 * saving, 1e3 * restoring);
}

} // namespace

void time_library() {
    const test::ScratchFolder folder;
    std::vector<std::string> files(main_workloads.size());
    std::ranges::transform(main_workloads, files.begin(), [&](const char* name) {
        return build_workload(folder, name, Host::Htif, {test::link_for_rtl});
    });
    time_machines(files.back(), time_slices(files));
}

} // namespace pzsim::benchmark
