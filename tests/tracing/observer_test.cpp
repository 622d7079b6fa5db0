#include "engines/random_timing.hpp"
#include "support/catch.hpp"
#include "support/random_program.hpp"

#include <pzsim/pipeline_observer.hpp>

#include <fmt/format.h>

namespace pzsim::test {
namespace {

using Fate = Passage::Fate;
using Rows = std::vector<std::string>;

// A row for each passage from the label `here` on: its stages cycle by cycle, its mnemonic and what it has waited for.
Rows diagram(const std::string& code, size_t rows, const std::string& preset = "zone",
             const std::vector<std::string>& settings = {}) {
    const ScratchFolder folder;
    const Firmware firmware = Firmware::open(
        assemble_rv32(folder, ".option norvc\n.globl _start\n_start: li s0, 0x20000000; .balign 32; nop; nop; nop\n"
                              "here: " +
                                  code + "\n.rept 16; nop; .endr"));
    Machine machine{MachineConfig::open(preset, settings)};
    machine.load(firmware);
    std::vector<Passage> passages;
    PipelineObserver observer{machine, [&](const Passage& passage) {
                                  const bool starts =
                                      passage.pc == firmware.symbol("here").address && passage.fate != Fate::Flushed;
                                  if (passages.size() < rows && (starts || !passages.empty()))
                                      passages.push_back(passage);
                              }};
    observer.run(1000);
    observer.finish();

    Rows result;
    for (const Passage& passage : passages) {
        std::string& row = result.emplace_back(passage.first_cycle() - passages[0].first_cycle(), ' ');
        for (unsigned stage = 0; stage < passage.stages; ++stage)
            row.append(passage.entered[stage + 1] - passage.entered[stage], observer.stage_names()[stage][0]);
        const std::string text = observer.disassemble(passage);
        row += ' ' + text.substr(0, text.find(' ')) + (passage.fate == Fate::Flushed ? " flushed" : "");
        for (const Passage::Wait& wait : passage.stalls) row += fmt::format(" {}={}", wait.cause, wait.cycles);
    }
    return result;
}

TEST_CASE("a reader waits in decode for a load, and holds up fetch") {
    CHECK(diagram("lw t0, 0(s0); add t1, t0, t0; xor t2, t2, t2", 3) == Rows{"FDXMW lw",               //
                                                                             " FDDXMW add load_use=1", //
                                                                             "  FFDXMW xor"});
}

TEST_CASE("what is fetched behind a jump is flushed when fetch turns") {
    const std::string rest = " 1f; add t0, t0, t0; sub t0, t0, t0; and t0, t0, t0; 1: xor t0, t0, t0";
    CHECK(diagram("beq s0, s0," + rest, 4) == Rows{"FDXMW beq",       //
                                                   " FD add flushed", //
                                                   "  F sub flushed", //
                                                   "   FDXMW xor branch=2"});
    CHECK(diagram("jal ra," + rest, 3) == Rows{"FDXMW jal",      //
                                               " F add flushed", //
                                               "  FDXMW xor jump=1"});
    // VexRiscv resolves a branch in its memory stage, and guesses that a forward one falls through.
    const Rows late{"FDXMW beq",        //
                    " FDX add flushed", //
                    "  FD sub flushed", //
                    "   F and flushed", //
                    "    FDXMW xor branch=3"};
    CHECK(diagram("beq s0, s0," + rest, 5, "vexriscv") == late);
    CHECK(diagram("beq s0, s0," + rest, 5, "zone", {"timing.branch.redirect_stage=3"}) == late);
}

TEST_CASE("a stage that is held also holds those before it") {
    CHECK(diagram("lw t0, 0(s0); add t1, t1, t1; xor t2, t2, t2", 3, "zone", {"memory.sram.wait_states=2"}) ==
          Rows{"FDXMMMW lw",                //
               " FDXXXMW add wait_state=2", //
               "  FDDDXMW xor"});
    CHECK(diagram("mul t0, t0, t0; add t1, t1, t1", 2, "ibex") == Rows{"FXXX mul multiply=2", //
                                                                       " FFFX add"});
}

// Returns the first thing that is wrong.
std::string check_against_plain_run(const MachineConfig& config, const Firmware& firmware, uint64_t unobserved) {
    std::vector<Retirement> retirements;
    Machine plain{config};
    plain.load(firmware);
    plain.run(unobserved);
    Counters counted = plain.counters();
    plain.trace_retirements([&](const Retirement& retirement) { retirements.push_back(retirement); });
    if (plain.run(100'000).reason != StopReason::Exit) return "the program does not end";

    Machine machine{config};
    machine.load(firmware);
    machine.run(unobserved);
    const auto retire_stage = size_t(*config.number("pipeline.retire_stage"));
    std::string fault;
    std::array<uint64_t, 8> free_from{};
    size_t retired = 0;
    PipelineObserver observer{
        machine, [&](const Passage& passage) {
            const auto expect = [&](bool holds, const char* what) {
                if (!holds && fault.empty())
                    fault = fmt::format("0x{:x} at {}: {}", passage.pc, fmt::join(passage.entered, " "), what);
            };
            for (unsigned stage = 0; stage < passage.stages; ++stage) {
                expect(passage.entered[stage] < passage.entered[stage + 1], "it skips a stage");
                expect(passage.entered[stage] >= free_from.at(stage), "it shares a stage");
                free_from.at(stage) = passage.entered[stage + 1];
            }
            for (const Passage::Wait& wait : passage.stalls) counted.stalls.at(std::string{wait.cause}) += wait.cycles;
            if (passage.fate != Fate::Retired) return;
            const Retirement& retirement = retirements.at(retired++);
            expect(passage.pc == retirement.pc, "another instruction retires");
            if (passage.stages > retire_stage)
                expect(passage.entered[retire_stage + 1] == retirement.cycle + 1, "it retires in another cycle");
        }};
    observer.run();
    observer.finish();
    if (machine.counters() != plain.counters()) return "the counts differ";
    if (retired != retirements.size()) return "passages are missing";
    return fault.empty() && counted.stalls != plain.counters().stalls ? "the stalls do not add up" : fault;
}

// A loop, with a sleep in it, that the timer interrupts 40 times.
constexpr const char* interrupted_loop = R"(
    .option norvc
    .globl _start, tohost
_start: la t0, handler; csrw mtvec, t0; li s0, 0x02004000; li s1, 0x0200bff8; li s2, 40; la s3, tohost
        sw zero, 0(s0); sw zero, 4(s0); li t0, 128; csrw mie, t0; csrsi mstatus, 8
1:      lw a0, 8(s3); mul a0, a0, a0; sw a0, 8(s3); jal 2f; andi a1, s2, 7; bnez a1, 1b; wfi; j 1b
2:      ret
handler: addi s2, s2, -1; beqz s2, 3f; lw t0, 0(s1); add t0, t0, s2; addi t0, t0, 30; sw t0, 0(s0); mret
3:      li t0, 1; sw t0, 0(s3); sw zero, 4(s3); j .
    .data
tohost: .skip 16
)";

TEST_CASE("on any pipeline, the passages agree with the retirements and the counts of a plain run") {
    const ScratchFolder folder;
    const ProgramOptions options{
        .compressed = false, .traps = true, .ending = ProgramOptions::Ending::Htif, .pieces = 60, .iterations = 3};
    const Firmware firmware =
        Firmware::open(assemble_rv32(folder, GENERATE(true, false) ? random_program(7, options) : interrupted_loop));
    for (const std::string preset : {"zone", "vexriscv", "ibex", "cv32e40p"}) {
        CAPTURE(preset);
        CHECK(check_against_plain_run(MachineConfig::open(preset), firmware, 0).empty());
    }
    for (uint64_t seed = 0; seed < 100; ++seed) {
        Dice dice{seed};
        const std::vector<std::string> settings = random_timing(dice);
        CAPTURE(seed);
        CHECK_THAT(check_against_plain_run(MachineConfig::open("zone", settings), firmware, seed % 2 * (100 + seed)),
                   Catch::Matchers::Equals(""));
    }
}

} // namespace
} // namespace pzsim::test
