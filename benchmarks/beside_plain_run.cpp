// What a feature, or a larger job, costs beside a plain run of pzsim.
#include "comparison.hpp"
#include "groups.hpp"

#include <pzsim/pzsim.hpp>

#include <fmt/format.h>

namespace pzsim::benchmark {
namespace {

void time_leak_check() {
    const std::vector<std::pair<std::string, Command>> secrets{{"aes", {"buffer"}},
                                                               {"branchy", {"items"}},
                                                               {"memory", {"front", "back", "nodes"}},
                                                               {"modexp", {"m.1"}},
                                                               {"sha256", {"message"}}};
    Comparison table{"leak check", "run", "check", 3};
    for (const auto& [name, symbols] : secrets) {
        const std::string elf = build_workload(table.new_folder(), name, Host::LinuxCalls);
        Command check{PZSIM_PROGRAM, "check", elf};
        for (const std::string& symbol : symbols) check.push_back("--secret=" + symbol);
        table.add_unlike(fmt::format("{}, secret: {}", name, fmt::join(symbols, " ")), pzsim_run(elf), check, 1);
    }
    table.print_mean();
}

void time_profile() {
    Comparison table{"profile", "run", "profile"};
    for (const char* name : {"aes", "branchy", "memory", "modexp", "sha256", "calls"}) {
        const std::string elf = build_workload(table.new_folder(), name, Host::LinuxCalls, {"-g"});
        table.add_unlike(name, pzsim_run(elf), {PZSIM_PROGRAM, "profile", elf});
    }
    table.print_mean();
}

void add_growth(Comparison& table, std::string_view title, const Command& small, const Command& large) {
    table.add_unlike(fmt::format("{}: {:.0f} MB, {:.0f} MB", title, peak_megabytes(small), peak_megabytes(large)),
                     small, large);
}

std::string build_with_symbols(const test::ScratchFolder& folder, unsigned count) {
    std::string source = ".globl workload\nworkload: li a0, 0; ret\n";
    for (unsigned n = 0; n < count; ++n) source += fmt::format(".type part{0}, @function\npart{0}: ret\n", n);
    return build_program(folder, folder.write("symbols.s", source), Host::LinuxCalls);
}

} // namespace

void time_interrupts() {
    Comparison table{"a timer interrupt every 1,000 cycles", "without", "with", 2};
    for (const char* name : main_workloads) {
        table.add(name, pzsim_run(build_workload(table.new_folder(), name, Host::Htif)),
                  pzsim_run(build_for_timer(table.new_folder(), name, true), {slow_timer}));
    }
    table.print_mean();
}

void time_zone_kernels() {
    Comparison table{"RSA-2048, a billion cycles", "in the zone", "base"};
    std::string sum;
    const auto seconds = [&](const std::string& machine, const char* arithmetic, const char* function, unsigned runs) {
        const test::ScratchFolder& folder = table.new_folder();
        const std::string elf = folder.path("rsa.elf");
        test::run_tool({PZSIM_PROGRAM, "cc", "--machine", machine, fmt::format("-DARITHMETIC={}", arithmetic),
                        fmt::format("-DMODEXP={}", function), fmt::format("-DN={}", runs),
                        test::source_path("benchmarks/workloads/rv32/rsa.c"), "-o", elf});
        const Timing run = time_commands({pzsim_run(elf, {"--machine", machine, "--quiet"})}, 7)[0];
        if (sum.empty()) sum = run.output;
        if (run.output != sum) throw std::runtime_error{fmt::format("{} gives another result", arithmetic)};
        Machine counted{MachineConfig::open(machine)};
        counted.set_console({});
        counted.load(Firmware::open(elf));
        return 1e9 * run.cpu_seconds / double(counted.run().cycles);
    };
    const double base = seconds("zone", "pz_core_arithmetic", "pz_modexp_fast", 4);
    table.add("fast", seconds("zone", "pz_zone_arithmetic", "pz_modexp_fast", 16), base);
    table.add("secure", seconds("zone", "pz_zone_arithmetic", "ladder", 10), base);
    table.add("tuned", seconds("zone", "pz_tuned_rsa_arithmetic", "pz_modexp_tuned", 30), base);
    table.add("tuned, on zone-mac", seconds("zone-mac", "pz_mac_rsa_arithmetic", "pz_modexp_tuned", 200), base);
}

void time_analyses() {
    time_leak_check();
    time_profile();
}

void time_growth() {
    Comparison table{"ten times the job, with peak memory", "job", "ten times", 3};
    const auto sprawl = [&](unsigned functions, unsigned passes) {
        return pzsim_run(build_sprawl(table.new_folder(), functions, passes), {"--quiet"});
    };
    const auto branchy = [&](const char* size) {
        return pzsim_run(build_workload(table.new_folder(), "branchy", Host::LinuxCalls, {size}), {"--quiet"});
    };
    const auto symbols = [&](unsigned count) {
        return pzsim_run(build_with_symbols(table.new_folder(), count), {"--quiet", "--measure", "workload"});
    };
    add_growth(table, "cold code", sprawl(1024, 1), sprawl(10'240, 1));
    add_growth(table, "hot code", sprawl(400, 1000), sprawl(4000, 1000));
    add_growth(table, "run length", branchy("-DN=100"), branchy("-DN=1000"));
    add_growth(table, "symbols", symbols(20'000), symbols(200'000));
}

} // namespace pzsim::benchmark
