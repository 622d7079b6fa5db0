// Times pzsim beside QEMU, as whole-process CPU time. An argument keeps only the groups whose title contains it.
#include "workload.hpp"

#include <fmt/format.h>

#include <algorithm>

using namespace pzsim;
using namespace pzsim::benchmark;

namespace {

struct Program {
    std::string name;
    std::vector<std::string> flags{};
};

struct Group {
    std::string title;
    std::vector<Program> programs;
};

std::vector<Group> groups() {
    return {{"main", {{"aes"}, {"branchy"}, {"memory"}, {"modexp"}, {"sha256"}}},
            {"other programs", {{"calls"}, {"compress"}, {"keccak"}}},
            {"other flags",
             {{"aes", {"-Os", "-march=rv32imc"}},
              {"branchy", {"-Os", "-march=rv32imc", "-DN=300"}},
              {"modexp", {"-O0", "-DN=6"}},
              {"compress", {"-O0", "-DN=30"}},
              {"keccak", {"-O3", "-march=rv32imc"}}}}};
}

void time_group(const Group& group) {
    fmt::print("\n{:<40}{:>8}{:>14}{:>8}{:>22}{:>8}\n", group.title, "pzsim", "qemu-riscv32", "ratio",
               "qemu-system, icount", "ratio");
    std::vector<double> user_ratios;
    std::vector<double> system_ratios;
    for (const auto& [name, flags] : group.programs) {
        const test::ScratchFolder folder;
        const std::string for_linux = build_workload(folder, name, Host::LinuxCalls, flags);
        const std::string for_htif = build_workload(folder, name, Host::Htif, flags);
        const std::vector<Timing> times = time_commands({{PZSIM_PROGRAM, "run", for_linux},
                                                         {"qemu-riscv32", for_linux},
                                                         {PZSIM_PROGRAM, "run", for_htif},
                                                         {"qemu-system-riscv32", "-M", "spike", "-bios", "none",
                                                          "-nographic", "-icount", "shift=0", "-kernel", for_htif}},
                                                        5);
        if (std::ranges::count(times, times[0].output, &Timing::output) != std::ssize(times))
            throw std::runtime_error{name + ": pzsim and QEMU print different checksums"};
        user_ratios.push_back(times[1].cpu_seconds / times[0].cpu_seconds);
        system_ratios.push_back(times[3].cpu_seconds / times[2].cpu_seconds);
        fmt::print("  {:<38}{:>6.3f} s{:>12.3f} s{:>7.2f}x{:>20.3f} s{:>7.2f}x\n",
                   fmt::format("{} {}", name, fmt::join(flags, " ")), times[0].cpu_seconds, times[1].cpu_seconds,
                   user_ratios.back(), times[3].cpu_seconds, system_ratios.back());
    }
    fmt::print("  {:<60}{:>7.2f}x{:>29.2f}x\n", "geometric mean", geometric_mean(user_ratios),
               geometric_mean(system_ratios));
}

void time_leak_check() {
    const std::vector<std::pair<std::string, std::vector<std::string>>> secrets{{"aes", {"buffer"}},
                                                                                {"branchy", {"items"}},
                                                                                {"memory", {"front", "back", "nodes"}},
                                                                                {"modexp", {"m.1"}},
                                                                                {"sha256", {"message"}}};
    fmt::print("\n{:<40}{:>8}{:>14}{:>8}\n", "leak check", "run", "check", "slower");
    std::vector<double> ratios;
    for (const auto& [name, symbols] : secrets) {
        const test::ScratchFolder folder;
        const std::string elf = build_workload(folder, name, Host::LinuxCalls);
        std::vector<std::string> check{PZSIM_PROGRAM, "check", elf};
        for (const std::string& symbol : symbols) check.push_back("--secret=" + symbol);
        const std::vector<Timing> times = time_commands({{PZSIM_PROGRAM, "run", elf}, check}, 3, 1);
        ratios.push_back(times[1].cpu_seconds / times[0].cpu_seconds);
        fmt::print("  {:<38}{:>6.3f} s{:>12.3f} s{:>7.2f}x\n",
                   fmt::format("{}, secret: {}", name, fmt::join(symbols, " ")), times[0].cpu_seconds,
                   times[1].cpu_seconds, ratios.back());
    }
    fmt::print("  {:<60}{:>7.2f}x\n", "geometric mean", geometric_mean(ratios));
}

void time_start_up() {
    const test::ScratchFolder folder;
    const std::string one_line = build_workload(folder, "sha256", Host::LinuxCalls, {"-DN=0"});
    const std::string hello = folder.path("hello.elf");
    const std::string source = "#include <stdio.h>\nint main(void) { printf(\"Hello, %s %d\\n\", \"world\", 1); }\n";
    test::run_tool({PZSIM_PROGRAM, "cc", folder.write("hello.c", source), "-o", hello});
    const std::string example = folder.path("example.elf");
    test::run_tool({PZSIM_PROGRAM, "cc", test::source_path("examples/hello/hello.c"), "-o", example});
    const std::vector<Timing> times = time_commands({{"qemu-riscv32", one_line},
                                                     {PZSIM_PROGRAM, "run", one_line},
                                                     {PZSIM_PROGRAM, "run", hello},
                                                     {PZSIM_PROGRAM, "run", example}},
                                                    201);

    fmt::print("\n{:<40}{:>8}{:>14}{:>8}{:>22}\n", "start-up", "pzsim", "qemu-riscv32", "ratio", "pzsim's peak memory");
    const auto row = [&](std::string_view title, const std::string& elf, const Timing& time) {
        // A child of this process would inherit its peak.
        const std::string kib = test::run_program({"time", "-f", "%M", PZSIM_PROGRAM, "run", "--quiet", elf}).errors;
        fmt::print("  {:<38}{:>5.2f} ms{:>11.2f} ms{:>7.2f}x{:>19.1f} MB\n", title, 1e3 * time.cpu_seconds,
                   1e3 * times[0].cpu_seconds, times[0].cpu_seconds / time.cpu_seconds, std::stod(kib) * 1.024e-3);
    };
    row("one line by a Linux call", one_line, times[1]);
    row("one line by printf", hello, times[2]);
    row("examples/hello, which computes too", example, times[3]);
}

} // namespace

int main(int count, char** arguments) {
    try {
        const auto is_wanted = [&](std::string_view title) {
            return count < 2 || title.find(arguments[1]) != title.npos;
        };
        for (const Group& group : groups())
            if (is_wanted(group.title)) time_group(group);
        if (is_wanted("leak check")) time_leak_check();
        if (is_wanted("start-up")) time_start_up();
        return 0;
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "%s\n", problem.what());
        return 1;
    }
}
