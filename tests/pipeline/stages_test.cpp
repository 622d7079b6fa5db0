// The expected cycles are those of docs/machines.md and docs/zone.md.
#include "pipeline/snippet.hpp"
#include "support/catch.hpp"
#include "support/random_program.hpp"

#include <fmt/core.h>

namespace pzsim::test {

TEST_CASE("on zone, results are forwarded, and those of loads and multiplies come one cycle late") {
    CHECK(stalls_of("add t0, t1, t2; slli t0, t0, 3; sub t1, t0, t0; sw t1, 0(s0); lw t2, 0(s0)") == no_stalls);
    CHECK(stalls_of(".option rvc; c.li a0, 1; add t0, a0, t2; c.add a0, t0; lw t1, 1(s0)") == no_stalls);

    CHECK(stalls_of("lw t0, 0(s0); add t1, t0, t0") == Counts{{"load_use", 1}});
    CHECK(stalls_of("lb t0, 0(s0); sw t0, 4(s0)") == Counts{{"load_use", 1}});
    CHECK(stalls_of("lw t0, 0(s0); nop; add t1, t0, t0") == no_stalls);
    CHECK(stalls_of("lw t0, 0(s0); li t0, 1") == no_stalls);
    CHECK(stalls_of("lw zero, 0(s0); add t1, zero, zero") == no_stalls);

    for (const std::string multiply : {"mul", "mulh", "mulhu", "mulhsu"}) {
        CHECK(stalls_of(multiply + " t0, t1, t2; add t1, t0, t0") == Counts{{"multiply_use", 1}});
        CHECK(stalls_of(multiply + " t0, t1, t2; add t1, t2, t2") == no_stalls);
    }
    CHECK(stalls_of("mul zero, t1, t2; add t1, zero, zero") == no_stalls);
}

TEST_CASE("on zone, taken branches and jalr cost 2, jal 1 and a division 33") {
    CHECK(stalls_of("beq zero, zero, 1f; nop; 1:") == Counts{{"branch", 2}});
    CHECK(stalls_of("beq zero, zero, 1f; 1:") == Counts{{"branch", 2}});
    CHECK(stalls_of("bne zero, zero, 1f; nop; 1:") == no_stalls);
    CHECK(stalls_of("lw t0, 0(s0); beqz t0, 1f; nop; 1:") == Counts{{"load_use", 1}, {"branch", 2}});
    CHECK(stalls_of("jal 1f; nop; 1:") == Counts{{"jump", 1}});
    CHECK(stalls_of(".option rvc; c.j 1f; 1: add t0, t1, t2") == Counts{{"jump", 1}});
    CHECK(stalls_of("la t0, 1f; jalr t0; 1:") == Counts{{"jump", 2}});
    for (const std::string divide : {"div", "divu", "rem", "remu"})
        CHECK(stalls_of(divide + " t0, s0, s11; add t1, t0, t0") == Counts{{"divide", 33}});
    CHECK(stalls_of("div zero, s0, zero") == Counts{{"divide", 33}});
}

TEST_CASE("the zone's accesses hold the memory stage for as long as its port needs") {
    for (const int bits : {8, 32, 64}) {
        const Settings port{fmt::format("zone.scratchpad.port_bits={}", bits)};
        const int further = 128 / bits - 1;
        CHECK(stalls_of("cr_load 1, s1; cr_store 2, s0", port) == Counts{{"memory_port", 2 * further}});
        CHECK(stalls_of("cr_load 1, s1; cr_add 2, 1, 1", port) == Counts{{"memory_port", further}, {"load_use", 1}});
    }
    CHECK(stalls_of("cr_load 1, s1; cr_store 2, s1", {"zone.scratchpad.port_bits=128"}) == no_stalls);
}

TEST_CASE("the zone's multiplier holds the core, or only those who need it") {
    const auto waits = [](int cycles) { return Counts{{"zone_multiplier", cycles}}; };
    const Settings blocking{"zone.multiplier.latency=10", "zone.multiplier.overlap=false"};
    const Settings overlapping{"zone.multiplier.latency=10", "zone.multiplier.overlap=true"};
    const std::string rest = "; .rept 10; nop; .endr";

    CHECK(stalls_of("cr_mul 1, 2; nop; mf_lo 3", blocking) == waits(9));
    CHECK(stalls_of("cr_mul 1, 2; mf_lo 3", overlapping) == waits(9));
    CHECK(stalls_of("cr_mul 1, 2; nop; nop; nop; mf_lo 3", overlapping) == waits(6));
    CHECK(stalls_of("cr_mul 1, 2; cr_add 1, 2, 2" + rest, overlapping) == no_stalls);

    const std::string two_products = "cr_mul_temp 0, 1, 2; cr_mul_temp 1, 3, 4" + rest;
    CHECK(stalls_of(two_products, overlapping) == waits(9));
    CHECK(stalls_of(two_products, overlapping + Settings{"zone.multiplier.count=2"}) == no_stalls);
}

TEST_CASE("one setting gives each RTL preset the zone, whose scratchpad no cache stands before") {
    for (const char* preset : {"vexriscv", "ibex", "cv32e40p"}) {
        CHECK(stalls_of("cr_mul 1, 2; mf_lo 3", {"zone.enabled=true", "zone.multiplier.latency=8"}, preset) ==
              Counts{{"zone_multiplier", 7}});
    }
    CHECK(run_loop("cr_load 1, s1; lw t0, 0(s1)", {"zone.enabled=true"}, "vexriscv").events.at("dcache_misses") == 0);
}

TEST_CASE("the stages at which results come and jumps resolve are settings") {
    CHECK(stalls_of("add t0, t1, t2; add t1, t0, t0", {"timing.alu.result_stage=4"}) == Counts{{"result_use", 2}});
    CHECK(stalls_of("lw t0, 0(s0); nop; add t1, t0, t0", {"timing.load.result_stage=4"}) == Counts{{"load_use", 1}});
    CHECK(stalls_of("li t0, 1; sw t0, 0(s0)", {"timing.store.operand_delay=1"}) == Counts{{"result_use", 1}});
    const auto stage = GENERATE(1, 2, 4, 6);
    const auto has_cache = GENERATE(false, true);
    CHECK(stalls_of("beqz zero, 1f; nop; 1:", {"pipeline.stages=7", fmt::format("icache.enabled={}", has_cache),
                                               fmt::format("timing.branch.redirect_stage={}", stage)}) ==
          Counts{{"branch", stage}});
}

TEST_CASE("a multiply or a divide may take a time that depends on its second operand") {
    const auto further_cycles = [](const char* rule, int32_t operand) {
        return stalls_of(
            fmt::format("li t1, {}; mul t0, s0, t1", operand),
            {fmt::format("timing.multiply.operand_cycles={}", rule), "timing.multiply.zero_cycles=50"})["multiply"];
    };
    CHECK(further_cycles("leading_zeros", 0x1234) == 19);
    CHECK(further_cycles("leading_zeros", -5) == 0);
    CHECK(further_cycles("leading_signs", -5) == 28);
    CHECK(further_cycles("significant_bits", 0x1234) == 13);
    CHECK(further_cycles("significant_bytes", 0x1234) == 2);
    CHECK(further_cycles("significant_bytes", -1) == 4);
    CHECK(further_cycles("none", 0) == 49);
}

TEST_CASE("a group times the instructions that it matches") {
    const Settings group{"group.slow.match= XOR * ; xori *", "group.slow.unless=* zero, *", "group.slow.cycles=4"};
    CHECK(stalls_of("xor t0, t1, t2; xori t0, t1, 1; xor zero, t1, t2; or t0, t1, t2", group) ==
          Counts{{"execute", 6}});
}

TEST_CASE("a misaligned access is free, split or a trap") {
    const Settings split{"data_port.misaligned=split"};
    CHECK(stalls_of("lw t0, 1(s0); sh t1, 3(s0)", split) == Counts{{"memory_port", 2}});
    CHECK(stalls_of("lh t0, 1(s0); sb t1, 3(s0)", split) == no_stalls);

    const ScratchFolder folder;
    Machine machine{MachineConfig::open("zone", {"data_port.misaligned=trap"})};
    machine.load(Firmware::open(assemble_rv32(folder, "_start: li s0, 0x20000000; lh t0, 2(s0); sw t0, 2(s0)")));
    CHECK_THAT(machine.run().message, contains("a store to the misaligned address 0x20000002"));
}

TEST_CASE("wait states slow the accesses and the fetches of their own memory alone") {
    const Settings slow_data{"memory.sram.wait_states=3"};
    CHECK(stalls_of("lw t0, 0(s0); sb t1, 0(s0); lw t2, 0(s1)", slow_data) == Counts{{"wait_state", 6}});
    CHECK(stalls_of("cr_load 1, s0", slow_data) == Counts{{"wait_state", 4 * (1 + 3) - 1}});

    const Settings slow_code{"memory.flash.wait_states=2"};
    CHECK(stalls_of(".rept 6; nop; .endr", slow_code) == Counts{{"fetch", 6 * 2}});
    CHECK(stalls_of(".option rvc; .rept 6; c.nop; .endr", slow_code) == Counts{{"fetch", 3 * 3 - 6}});
    CHECK(stalls_of(".rept 6; nop; .endr", slow_code + Settings{"fetch.queue_words=0"}) == no_stalls);
}

TEST_CASE("an instruction retires as it leaves the last stage") {
    const ScratchFolder folder;
    Machine machine{MachineConfig::open("zone", {"memory.sram.wait_states=3", "fetch.queue_words=0"})};
    machine.load(Firmware::open(assemble_rv32(folder, "_start: lui s0, 0x20000; lw t0, 0(s0); nop; 1: j 1b")));
    std::vector<uint64_t> cycles;
    machine.trace_retirements([&](const Retirement& retirement) { cycles.push_back(retirement.cycle); });
    machine.run();
    CHECK(cycles == std::vector<uint64_t>{4, 8, 9, 10});
}

} // namespace pzsim::test
