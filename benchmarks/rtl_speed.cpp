// Times the JIT on each RTL preset beside that core under Verilator, in simulated cycles per second.
//
// pzsim runs each workload to its end, and is charged the CPU time of its whole process. Verilator would need hours for
// that, so it runs the first cycles, and is charged for those alone.
#include "rtl/rtl_core.hpp"
#include "workload.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace pzsim;
using namespace pzsim::benchmark;

namespace {

constexpr uint64_t verilator_cycles = 2'000'000;

void time_core(const test::RtlCore& core) {
    fmt::print("\n{:<18}{:>16}{:>16}{:>9}\n", core.name, "pzsim", "Verilator", "ratio");
    std::vector<double> ratios;
    for (const char* name : {"aes", "branchy", "memory", "modexp", "sha256"}) {
        const test::ScratchFolder folder;
        const std::string elf = build_workload(folder, name, Host::Htif, {test::link_for_rtl});
        const Timing run = time_commands({{PZSIM_PROGRAM, "run", "--machine", core.name, "--json", "-", elf}}, 1)[0];
        const double own = nlohmann::json::parse(run.output)["cycles"].get<double>() / run.cpu_seconds;
        const double verilated = double(verilator_cycles) / core.time(elf, verilator_cycles).seconds;
        ratios.push_back(own / verilated);
        fmt::print("  {:<16}{:>12.0f} MHz{:>12.2f} MHz{:>8.0f}x\n", name, own / 1e6, verilated / 1e6, ratios.back());
    }
    fmt::print("  {:<48}{:>8.0f}x\n", "geometric mean", geometric_mean(ratios));
}

} // namespace

int main() {
    try {
        for (const test::RtlCore& core : test::rtl_cores) time_core(core);
        return 0;
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "%s\n", problem.what());
        return 1;
    }
}
