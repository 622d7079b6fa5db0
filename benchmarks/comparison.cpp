#include "comparison.hpp"

#include <fmt/core.h>

#include <random>

namespace pzsim::benchmark {
namespace {

// In about the mix that a compiler gives. a6 points to data.
std::string random_instruction(std::mt19937& random) {
    constexpr std::array<std::string_view, 8> forms{
        "lw a{0}, 4 * {3}(a6)", "sw a{1}, 4 * {3}(a6)", "addi a{0}, a{1}, {3}", "add a{0}, a{1}, a{2}",
        "xor a{0}, a{0}, a{2}", "srli a{0}, a{1}, {2}", "mul a{0}, a{1}, a{2}", "bltu a{1}, a{2}, . + 8"};
    const size_t form = std::discrete_distribution<size_t>{3, 2, 3, 2, 2, 1, 1, 2}(random);
    const std::array numbers{random() % 6, random() % 6, random() % 6, random() % 256};
    return fmt::format(fmt::runtime(forms[form]), numbers[0], numbers[1], numbers[2], numbers[3]) + "\n";
}

} // namespace

Comparison::Comparison(std::string_view title, std::string_view first, std::string_view second, unsigned runs)
    : runs_(runs) {
    fmt::print("\n{:<44}{:>16}{:>24}{:>9}\n", title, first, second, "ratio");
}

void Comparison::add(std::string_view title, const Command& first, const Command& second) {
    const std::vector<Timing> times = time_commands({first, second}, runs_);
    if (times[0].output != times[1].output)
        throw std::runtime_error{fmt::format("{}: {} and {} print different results", title, first[0], second[0])};
    add(title, times[0].cpu_seconds, times[1].cpu_seconds);
}

void Comparison::add_unlike(std::string_view title, const Command& first, const Command& second, int highest_status) {
    const std::vector<Timing> times = time_commands({first, second}, runs_, highest_status);
    add(title, times[0].cpu_seconds, times[1].cpu_seconds);
}

void Comparison::add(std::string_view title, double first_seconds, double second_seconds) {
    ratios_.push_back(second_seconds / first_seconds);
    fmt::print("  {:<42}{:>13.1f} ms{:>21.1f} ms{:>8.2f}x\n", title, 1e3 * first_seconds, 1e3 * second_seconds,
               ratios_.back());
    std::fflush(stdout);
}

void Comparison::print_mean(std::string_view title) {
    fmt::print("  {:<82}{:>8.2f}x\n", title, geometric_mean(ratios_));
    ratios_.clear();
}

Command pzsim_run(const std::string& elf, const Command& flags) {
    Command command{PZSIM_PROGRAM, "run", elf};
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
}

std::string build_sprawl(const test::ScratchFolder& folder, unsigned functions, unsigned passes) {
    std::mt19937 random{functions};
    std::string calls;
    std::string bodies;
    for (unsigned n = 0; n < functions; ++n) {
        calls += fmt::format("call part{}\n", n);
        bodies += fmt::format(".type part{0}, @function\npart{0}:\n", n);
        for (int count = 0; count < 60; ++count) bodies += random_instruction(random);
        bodies += "add a7, a7, a0\nret\n";
    }
    const std::string source = fmt::format(R"(
        .option norelax
        .globl workload
        workload: mv t2, ra; li t3, {}; la a6, data
        .irp n, 0, 1, 2, 3, 4, 5, 7; li a\n, \n + 1; .endr
        again: {} addi t3, t3, -1; beqz t3, done; tail again
        done: mv a0, a7; jr t2
        {}
        .bss; .balign 4; data: .zero 1024
    )",
                                           passes, calls, bodies);
    return build_program(folder, folder.write("sprawl.s", source), Host::LinuxCalls);
}

std::string build_for_timer(const test::ScratchFolder& folder, const std::string& name, bool ticks) {
    const std::string sources = test::source_path("benchmarks/workloads/rv32/");
    const std::string with_csrs = "-misa-spec=2.2";
    return ticks ? build_workload(folder, name, Host::Htif, {with_csrs, sources + "ticking.c", "-Wl,--wrap=workload"})
                 : build_program(folder, sources + name + ".c", Host::Htif, {with_csrs});
}

} // namespace pzsim::benchmark
