#include "pipeline/snippet.hpp"

#include "support/catch.hpp"
#include "support/random_program.hpp"

#include <fmt/core.h>

namespace pzsim::test {
namespace {

// The encodings are those of docs/zone-instructions.md.
constexpr const char* skeleton = R"(
    .macro cr_mul a, b; .insn r 0x0b, 2, 10, x0, x\a, x\b; .endm
    .macro cr_mul_temp i, a, b; .insn r 0x0b, 2, 7, x\i, x\a, x\b; .endm
    .macro cr_add d, a, b; .insn r 0x0b, 2, 0, x\d, x\a, x\b; .endm
    .macro cr_load d, base; .insn r 0x0b, 0, 0, x\d, \base, x0; .endm
    .macro cr_store b, base; .insn r 0x0b, 1, 0, x0, \base, x\b; .endm
    .macro mf_lo d; .insn r 0x0b, 6, 4, x\d, x0, x0; .endm
    .option norelax
    .option norvc
    .globl _start, tohost
_start:
    li s0, 0x20000000
    li s1, 0x30000000
    li s11, {}
round:
    {}
    .option norvc
    addi s11, s11, -1
    bnez s11, round
    la t0, tohost
    li t1, 1
    sw t1, 0(t0)
    sw zero, 4(t0)
    .skip 16
    .data
tohost: .skip 8
)";

Counters run_rounds(int64_t count, const std::string& body, const Settings& settings, const std::string& preset) {
    const ScratchFolder folder;
    const Firmware firmware = Firmware::open(assemble_rv32(folder, fmt::format(skeleton, count, body)));
    const auto run = [&](Engine engine) {
        Machine machine{MachineConfig::open(preset, settings), engine};
        machine.load(firmware);
        REQUIRE(machine.run(10'000'000).reason == StopReason::Exit);
        return machine.counters();
    };
    Counters counters = run(Engine::Reference);
    CHECK(run(default_engine()) == counters);
    uint64_t accounted = counters.instructions;
    for (const auto& [cause, cycles] : counters.stalls) accounted += cycles;
    CHECK(accounted == counters.cycles);
    return counters;
}

} // namespace

std::ostream& operator<<(std::ostream& stream, const Counts& counts) {
    for (const auto& [name, count] : counts) stream << name << '=' << count << ' ';
    return stream;
}

Counters run_loop(const std::string& body, const Settings& settings, const std::string& preset) {
    return run_rounds(rounds, body, settings, preset);
}

Counts stalls_of(const std::string& body, const Settings& settings, const std::string& preset) {
    Counts counts;
    const auto add = [&](int64_t sign, int64_t count, const std::string& code) {
        for (const auto& [cause, cycles] : run_rounds(count, code, settings, preset).stalls)
            counts[cause] += sign * int64_t(cycles);
    };
    add(1, 2 * rounds, body);
    add(-1, rounds, body);
    add(-1, 2 * rounds, "");
    add(1, rounds, "");
    std::erase_if(counts, [](const auto& entry) { return entry.second == 0; });
    for (auto& [cause, cycles] : counts) {
        CHECK(cycles % rounds == 0);
        cycles /= rounds;
    }
    return counts;
}

Settings operator+(Settings first, const Settings& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace pzsim::test
