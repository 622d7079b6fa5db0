#include "workload.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace pzsim::benchmark {
namespace {

double children_cpu_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return double(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * double(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

std::vector<std::string> compiler_for(Host host) {
    const std::string low_memory = "-Wl,-Ttext=0x10000";
    if (host == Host::XtensaLinux)
        return {"xtensa-lx106-elf-gcc", "-mtext-section-literals", low_memory,
                test::source_path("src/firmware/runtime/xtensa/integer.c")};
    if (host == Host::OpenRiscLinux)
        return {"or1k-elf-gcc",      "-mcmov", "-mror", "-mrori", "-msext", "-msfimm", "-mshftimm", low_memory,
                "-Wl,-Tdata=0x40000"};
    return {"riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32"};
}

} // namespace

std::string build_workload(const test::ScratchFolder& folder, const std::string& name, Host host,
                           const std::vector<std::string>& flags) {
    return build_program(folder, test::source_path("benchmarks/workloads/" + name + ".c"), host, flags);
}

std::string build_program(const test::ScratchFolder& folder, const std::string& source, Host host,
                          const std::vector<std::string>& flags) {
    const std::string name = std::filesystem::path{source}.stem();
    const std::string sources = test::source_path("benchmarks/workloads/");
    std::string elf = folder.path(name + (host == Host::Htif ? ".htif.elf" : ".linux.elf"));
    std::vector<std::string> command = compiler_for(host);
    command.insert(command.end(), {"-O2", "-std=gnu11", "-ffreestanding", "-nostdlib", "-static", "-ffunction-sections",
                                   "-Wl,--gc-sections,-e,_start", "-T", sources + "link.ld",
                                   host == Host::Htif ? "-DRUNTIME_HTIF" : "-DRUNTIME_LINUX", sources + "runtime.c",
                                   source, "-lgcc", "-o", elf});
    command.insert(command.end(), flags.begin(), flags.end());
    test::run_tool(command);
    return elf;
}

std::vector<Timing> time_commands(const std::vector<std::vector<std::string>>& commands, unsigned runs,
                                  int highest_status) {
    std::vector<Timing> timings(commands.size());
    std::vector<std::vector<double>> seconds(commands.size());
    for (unsigned run = 0; run < runs; ++run) {
        for (size_t n = 0; n < commands.size(); ++n) {
            const double before = children_cpu_seconds();
            const test::Finished finished = test::run_program(commands[n]);
            if (finished.status > highest_status)
                throw std::runtime_error{commands[n][0] + " failed:\n" + finished.errors};
            timings[n].output = finished.output;
            seconds[n].push_back(children_cpu_seconds() - before);
        }
    }
    for (size_t n = 0; n < commands.size(); ++n) timings[n].cpu_seconds = std::ranges::min(seconds[n]);
    return timings;
}

double cpu_seconds(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return double(std::clock() - start) / CLOCKS_PER_SEC;
}

double peak_megabytes(const std::vector<std::string>& command) {
    // A child of this process would inherit its peak.
    std::vector<std::string> measured{"time", "-f", "%M"};
    measured.insert(measured.end(), command.begin(), command.end());
    return std::stod(test::run_program(measured).errors) * 1.024e-3;
}

double geometric_mean(const std::vector<double>& values) {
    double logarithms = 0;
    for (const double value : values) logarithms += std::log(value);
    return std::exp(logarithms / double(values.size()));
}

} // namespace pzsim::benchmark
