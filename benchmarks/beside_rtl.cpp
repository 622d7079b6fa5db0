// pzsim beside the cores under Verilator. That would need hours for a workload, so it runs the first cycles alone, and
// the tables give the time for a million cycles or instructions.
#include "comparison.hpp"
#include "groups.hpp"
#include "rtl/rtl_core.hpp"

#include <pzsim/pzsim.h>

#include <fmt/core.h>

namespace pzsim::benchmark {
namespace {

constexpr uint64_t verilator_cycles = 1'000'000;
const test::RtlCore& vexriscv = test::rtl_cores[0];

std::string build_for_rtl(Comparison& table, const char* name) {
    return build_workload(table.new_folder(), name, Host::Htif, {test::link_for_rtl});
}

double verilated_seconds(const std::string& elf) {
    const test::RtlCore::Speed speed = vexriscv.time(elf, verilator_cycles);
    return 1e6 * speed.seconds / double(speed.instructions);
}

double stepping_seconds(const char* preset, const std::string& elf) {
    constexpr int millions = 4;
    const std::unique_ptr<pzsim_machine, void (*)(pzsim_machine*)> machine{pzsim_new(), pzsim_free};
    if (pzsim_open(machine.get(), preset, PZSIM_DEFAULT_ENGINE) != 0 || pzsim_load(machine.get(), elf.c_str()) != 0)
        throw Error{pzsim_error(machine.get())};
    pzsim_record record{};
    const auto step = [&] {
        for (int n = 0; n < millions * 1'000'000; ++n)
            if (pzsim_step_instruction(machine.get(), &record) != PZSIM_INSTRUCTION_LIMIT)
                throw Error{"the guest stopped"};
    };
    return cpu_seconds(step) / millions;
}

double reference_seconds(const char* preset, const std::string& elf) {
    Machine machine{MachineConfig::open(preset), Engine::Reference};
    machine.load(Firmware::open(elf));
    const double seconds = cpu_seconds([&] { machine.run(5'000'000); });
    return 1e6 * seconds / double(machine.instructions());
}

void beside_vexriscv(std::string_view what, double (*own_seconds)(const char* preset, const std::string& elf)) {
    for (const char* preset : {"zone", "vexriscv"}) {
        Comparison table{fmt::format("{}, a million instructions", what), preset, "Verilated VexRiscv"};
        for (const char* name : main_workloads) {
            const std::string elf = build_for_rtl(table, name);
            table.add(name, own_seconds(preset, elf), verilated_seconds(elf));
        }
        table.print_mean();
    }
}

} // namespace

void time_rtl_presets() {
    for (const test::RtlCore& core : test::rtl_cores) {
        Comparison table{"the JIT, a million cycles", core.name, "Verilator"};
        for (const char* name : main_workloads) {
            const std::string elf = build_for_rtl(table, name);
            Machine machine{MachineConfig::open(core.name)};
            machine.load(Firmware::open(elf));
            const double seconds = cpu_seconds([&] { machine.run(); });
            table.add(name, 1e6 * seconds / double(machine.cycles()), core.time(elf, verilator_cycles).seconds);
        }
        table.print_mean();
    }
}

void time_reference_engine() {
    beside_vexriscv("reference engine", reference_seconds);
}

void time_records() {
    beside_vexriscv("records through C", stepping_seconds);
}

} // namespace pzsim::benchmark
