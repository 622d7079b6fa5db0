// pzsim beside QEMU, on the same files.
#include "comparison.hpp"
#include "groups.hpp"
#include "rtl/rtl_core.hpp"

#include <fmt/format.h>

namespace pzsim::benchmark {
namespace {

// It counts instructions, at one a nanosecond.
Command qemu_system(const std::string& elf) {
    return {"qemu-system-riscv32", "-M",      "spike", "-bios", "none", "-nographic", "-icount",
            "shift=0,sleep=off",   "-kernel", elf};
}

void add_workload(Comparison& table, const std::string& name, const Command& flags = {}) {
    const std::string elf = build_workload(table.new_folder(), name, Host::LinuxCalls, flags);
    table.add(fmt::format("{} {}", name, fmt::join(flags, " ")), pzsim_run(elf), {"qemu-riscv32", elf});
}

} // namespace

void time_main_programs() {
    Comparison table{"main programs", "pzsim", "qemu-riscv32", 7};
    for (const char* name : main_workloads) add_workload(table, name);
    table.print_mean();

    Comparison bare{"the same on bare metal", "pzsim", "qemu-system, icount", 3};
    for (const char* name : main_workloads) {
        const std::string elf = build_workload(bare.new_folder(), name, Host::Htif);
        bare.add(name, pzsim_run(elf), qemu_system(elf));
    }
    bare.print_mean();
}

void time_other_programs() {
    Comparison table{"other programs", "pzsim", "qemu-riscv32"};
    for (const char* name : {"calls", "compress", "keccak", "console"}) add_workload(table, name);
    table.print_mean();
}

void time_other_flags() {
    Comparison table{"other flags", "pzsim", "qemu-riscv32", 3};
    add_workload(table, "aes", {"-Os", "-march=rv32imc"});
    add_workload(table, "branchy", {"-Os", "-march=rv32imc", "-DN=300"});
    add_workload(table, "modexp", {"-O0", "-DN=6"});
    add_workload(table, "compress", {"-O0", "-DN=30"});
    add_workload(table, "keccak", {"-O3", "-march=rv32imc"});
    table.print_mean();
}

void time_cold_code() {
    Comparison table{"much code, seldom run", "pzsim", "qemu-riscv32", 3};
    for (const auto& [kib, passes] : {std::pair{1024U, 1U}, {256, 10}, {256, 100}, {256, 1000}, {256, 10'000}}) {
        const std::string elf = build_sprawl(table.new_folder(), 4 * kib, passes);
        table.add(fmt::format("{} KiB, {} passes", kib, passes), pzsim_run(elf), {"qemu-riscv32", elf});
    }
    for (const char* name : main_workloads) add_workload(table, name, {"-DN=1"});
}

void time_board_programs() {
    Comparison table{"programs that need a board", "pzsim", "qemu-system, icount", 2};
    for (const char* name : {"tasks", "critical", "polling"}) {
        const std::string elf = build_for_timer(table.new_folder(), name);
        table.add(name, pzsim_run(elf, {slow_timer}), qemu_system(elf));
    }
    const std::string elf = build_workload(table.new_folder(), "console", Host::Htif, {"-DN=10000"});
    table.add("console, a character at a time", pzsim_run(elf), qemu_system(elf));
}

void time_other_cores() {
    const auto time_core = [](std::string_view title, Host host, Command qemu) {
        Comparison table{title, "pzsim", qemu[0], 3};
        qemu.emplace_back();
        for (const char* name : main_workloads) {
            qemu.back() = build_workload(table.new_folder(), name, host);
            table.add(name, pzsim_run(qemu.back()), qemu);
        }
        table.print_mean();
    };
    time_core("zone-xtensa", Host::XtensaLinux, {"qemu-xtensa", "-cpu", "lx106"});
    time_core("sir10us", Host::OpenRiscLinux, {"qemu-or1k"});
}

void time_other_machines() {
    for (const test::RtlCore& core : test::rtl_cores) {
        Comparison table{core.name, "pzsim", "qemu-riscv32", 3};
        for (const char* name : main_workloads) {
            const std::string elf = build_workload(table.new_folder(), name, Host::LinuxCalls, {test::link_for_rtl});
            table.add(name, pzsim_run(elf, {"--machine", core.name}), {"qemu-riscv32", elf});
        }
        table.print_mean();
    }
}

void time_start_up() {
    Comparison table{"start-up", "pzsim", "qemu-riscv32, one line", 201};
    const test::ScratchFolder& folder = table.new_folder();
    const std::string one_line = build_workload(folder, "sha256", Host::LinuxCalls, {"-DN=0"});
    const std::string hello = folder.path("hello.elf");
    const std::string source = "#include <stdio.h>\nint main(void) { printf(\"Hello, %s %d\\n\", \"world\", 1); }\n";
    test::run_tool({PZSIM_PROGRAM, "cc", folder.write("hello.c", source), "-o", hello});
    const std::string example = folder.path("example.elf");
    test::run_tool({PZSIM_PROGRAM, "cc", test::source_path("examples/hello/hello.c"), "-o", example});
    for (const auto& [title, elf] : {std::pair{"one line by a Linux call", one_line},
                                     {"one line by printf", hello},
                                     {"examples/hello", example}}) {
        const Command command = pzsim_run(elf, {"--quiet"});
        table.add_unlike(fmt::format("{}, {:.1f} MB", title, peak_megabytes(command)), command,
                         {"qemu-riscv32", one_line});
    }
}

} // namespace pzsim::benchmark
