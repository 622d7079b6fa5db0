// The commit log beside Spike's, and a run under a debugger beside a plain one.
#include "comparison.hpp"
#include "groups.hpp"
#include "tracing/spike.hpp"

#include <pzsim/pzsim.hpp>

#include <fmt/core.h>

#include <numeric>

namespace pzsim::benchmark {
namespace {

std::string packet(const std::string& text) {
    return fmt::format("${}#{:02x}", text, uint8_t(std::accumulate(text.begin(), text.end(), 0)));
}

// GDB takes longer to start than these programs to run, so the shell sends its packets: $1, to the port of the rest.
constexpr const char* debugger = R"(exec 4>&1; "${@:2}" 2>&1 >&4 | {
    read -r line; port=${line##*:}; exec 3<>"/dev/tcp/127.0.0.1/${port%?}"; printf %s "$1" >&3; cat <&3 >/dev/null; })";

} // namespace

void time_commit_log() {
    const std::string spike = test::fetch_spike();
    Comparison table{"a commit log, to /dev/null", "pzsim", "Spike", 3};
    for (const auto& [name, size] : {std::pair{"aes", "-DN=6"}, {"branchy", "-DN=1"}, {"sha256", "-DN=6"}}) {
        const std::string elf = build_workload(table.new_folder(), name, Host::Htif, {size});
        table.add_unlike(name, {PZSIM_PROGRAM, "trace", elf, "--format=spike", "-o", "/dev/null"},
                         {spike, "--isa=rv32im", "--log-commits", "--log=/dev/null", elf});
    }
    table.print_mean();
}

void time_debugger() {
    constexpr unsigned breakpoints = 20;
    Comparison table{"20 breakpoints that are not hit", "run", "run --gdb"};
    for (const char* name : main_workloads) {
        const test::ScratchFolder& folder = table.new_folder();
        const std::string unused = folder.write("unused.s", fmt::format("unused: .rept {}; ret; .endr\n", breakpoints));
        const std::string elf = build_workload(folder, name, Host::LinuxCalls, {unused, "-Wl,--no-gc-sections"});
        const Address first = Firmware::open(elf).symbol("unused").address;
        std::string packets;
        for (unsigned n = 0; n < breakpoints; ++n) packets += packet(fmt::format("Z0,{:x},4", first + 4 * n));
        table.add(
            name, pzsim_run(elf),
            {"bash", "-c", debugger, "bash", packets + packet("c"), PZSIM_PROGRAM, "run", elf, "--quiet", "--gdb=0"});
    }
    table.print_mean();
}

} // namespace pzsim::benchmark
