// What QEMU can't tell: cycles, the timer, and how a run ends.
#include "support/catch.hpp"
#include "xtensa/programs.hpp"

#include <fmt/core.h>

namespace pzsim::test {
namespace {

constexpr std::string_view exit_with_a6 = "movi a2, 0; wsr.vecbase a2; movi a2, 118; syscall";

// The handler, if there is one, serves the kernel vector. a1 points at RAM.
XtensaRun run(Engine engine, const std::string& code, const std::string& handler = "") {
    const ScratchFolder folder;
    const std::string source =
        fmt::format(".balign 1024\nvectors: .skip 0x30\n{}\n.balign 4\nleaf: ret\n.globl _start\n"
                    "_start: movi a2, 0; wsr.ps a2; movi a2, vectors; wsr.vecbase a2\n{}\n{}",
                    handler.empty() ? ".skip 0x50" : handler, code, exit_with_a6);
    return {assemble_xtensa(folder, source), engine};
}

// The cycles of one pass through `code`, in a loop that is long enough to be translated.
uint64_t cycles_of(Engine engine, const std::string& code) {
    constexpr uint64_t rounds = 1000;
    const auto total = [&](const std::string& body) {
        const XtensaRun loop = run(engine, fmt::format("movi a7, {}; movi a8, leaf; movi a9, 1f; nop\n"
                                                       "0: {}\n1: nop; addi a7, a7, -1; bnez a7, 0b",
                                                       rounds, body));
        REQUIRE(loop.stop.reason == StopReason::Exit);
        return loop.machine.counters().cycles;
    };
    const uint64_t added = total(code) - total("");
    REQUIRE(added % rounds == 0);
    return added / rounds;
}

// Keeps CCOUNT in a10, the cause in a11 and the interrupted address in a12, and returns with the timer cleared.
const std::string timer_handler = "rsr.ccount a10; rsr.exccause a11; rsr.epc1 a12; wsr.ccompare0 a10; rfe";
const std::string timer_at_5000 = "movi a3, 5000; wsr.ccompare0 a3; movi a3, 0x40; wsr.intenable a3\n";

} // namespace

TEST_CASE("Xtensa instructions take the cycles of the timing table") {
    const auto [code, cycles] = GENERATE(table<std::string, uint64_t>({
        {"_add a3, a4, a5; add.n a3, a3, a3", 2},
        {"ssl a3; sll a4, a4; nsau a5, a4", 3},
        {"l32i a3, a1, 0; add a4, a3, a3", 2 + 1},
        {"l32i a3, a1, 0; nop; add a4, a3, a3", 3},
        {"l32i a0, a1, 0; s32i a0, a1, 0", 2 + 1},
        {"movi a3, 0x12345678; add a4, a3, a3", 2 + 1},
        {"l8ui a3, a1, 0; movnez a3, a4, a5", 2 + 1},
        {"mull a3, a4, a5; add a4, a3, a3", 2 + 1},
        {"mul16s a3, a4, a5; mul16u a4, a3, a3", 2 + 1},
        {"mull a3, a4, a5; mull a6, a4, a5", 2},
        {"beqz a7, 1f", 1},
        {"bne a7, a8, 1f", 1 + 2},
        {"j 1f", 1 + 1},
        {"jx a9", 1 + 2},
        {"call0 leaf", 1 + 1 + 1 + 2},
        {"callx0 a8", 1 + 2 + 1 + 2},
    }));
    CAPTURE(code);
    for (const Engine engine : {Engine::Reference, default_engine()}) CHECK(cycles_of(engine, code) == cycles);
}

TEST_CASE("the Xtensa timer") {
    const Engine engine = GENERATE(Engine::Reference, default_engine());

    SECTION("CCOUNT counts cycles, and can be set") {
        const XtensaRun ran = run(engine, "rsr.ccount a3; j 1f; 1: rsr.ccount a4; sub a4, a4, a3\n"
                                          "movi a5, -1; wsr.ccount a5; rsr.ccount a5; rsr.ccount a7");
        CHECK(ran.machine.read_register("a4") == 3);
        CHECK(ran.machine.read_register("a5") == UINT32_MAX);
        CHECK(ran.machine.read_register("a7") == 0);
    }
    SECTION("its bit rises in the cycle of the match, stays, and falls when CCOMPARE0 is written") {
        const XtensaRun ran = run(engine, "movi a3, 1; wsr.ccompare0 a3; movi a3, -1; wsr.ccount a3\n"
                                          "nop; rsr.interrupt a7; rsr.interrupt a8; wsr.ccount a3; rsr.interrupt a9\n"
                                          "wsr.ccompare0 a3; rsr.interrupt a10");
        CHECK(ran.machine.read_register("a7") == 0);
        CHECK(ran.machine.read_register("a8") == 0x40);
        CHECK(ran.machine.read_register("a9") == 0x40);
        CHECK(ran.machine.read_register("a10") == 0);
    }
    // Fetch turns to the vector in the cycle of the match, and two stages lie before execution.
    SECTION("it interrupts a busy loop on the cycle") {
        const XtensaRun ran =
            run(engine, timer_at_5000 + "movi a11, 0; 1: addi a4, a4, 1; beqz a11, 1b", timer_handler);
        CHECK(ran.stop.reason == StopReason::Exit);
        CHECK(ran.machine.read_register("a10") == 5000 + 2);
        CHECK(ran.machine.read_register("a11") == 4);
    }
    SECTION("it wakes waiti, and the handler returns to the next instruction") {
        const XtensaRun ran = run(engine, "rsil a3, 5; movi a13, 1f\n" + timer_at_5000 + "waiti 0; 1:", timer_handler);
        CHECK(ran.machine.read_register("a10") == 5000 + 2);
        CHECK(ran.machine.read_register("a12") == ran.machine.read_register("a13"));
        CHECK(ran.machine.counters().instructions < 30);
    }
    SECTION("it waits while the interrupt level masks it") {
        const XtensaRun ran = run(engine,
                                  "rsil a3, 1\n" + timer_at_5000 +
                                      "movi a4, 3000; 1: addi a4, a4, -1; bnez a4, 1b; rsr.ccount a5; rsil a3, 0",
                                  timer_handler);
        CHECK(ran.machine.read_register("a10") == ran.machine.read_register("a5") + 2 + 2);
    }
    SECTION("waiting for a masked timer can never end") {
        CHECK(run(engine, timer_at_5000 + "waiti 1", timer_handler).stop.reason == StopReason::Idle);
    }
}

TEST_CASE("an Xtensa exception with no handler ends the run and names its cause") {
    const auto [code, message] = GENERATE(table<std::string, std::string>({
        {"ill", "illegal instruction"},
        {".byte 0x00, 0x00, 0xa2", "illegal instruction"}, // muluh
        {".byte 0x20, 0x59, 0x03", "illegal instruction"}, // reads MMID, which is write-only
        {"movi a2, 1; wsr.litbase a2", "illegal instruction"},
        {"movi a2, 1; wsr.ibreakenable a2", "illegal instruction"},
        {"rsil a2, 15; break 1, 15", "breakpoint"},
        {"addi a3, a1, 2; l32i a3, a3, 4", "load from the misaligned address"},
        {"movi a3, 0x10001; s16i a3, a3, 2", "store to the misaligned address 0x00010003"},
        {"movi a3, 0; l8ui a3, a3, 5", "load from 0x00000005"},
        {timer_at_5000 + "1: j 1b", "interrupt 6"},
    }));
    CAPTURE(code);
    for (const Engine engine : {Engine::Reference, default_engine()}) {
        const Stop stop = run(engine, code).stop;
        CHECK(stop.reason == StopReason::Fault);
        CHECK_THAT(stop.message, contains(message));
    }
}

TEST_CASE("a misaligned access in a hot loop traps before it has any effect") {
    const Engine engine = GENERATE(Engine::Reference, default_engine());
    // The pointer goes wrong in round 2048.
    const XtensaRun ran = run(engine,
                              "movi a4, 0; movi a5, 0x10000\n"
                              "1: addi a4, a4, 1; srli a3, a4, 11; add a3, a3, a5; s32i a4, a3, 8; j 1b",
                              "rsr.exccause a10; rsr.excvaddr a11; l32i a12, a5, 8; movi a2, 1; simcall");
    CHECK(ran.machine.read_register("a10") == 9);
    CHECK(ran.machine.read_register("a11") == 0x10009);
    CHECK(ran.machine.read_register("a12") == 2047);
}

TEST_CASE("Xtensa's Linux calls and simcall reach the host") {
    const Engine engine = GENERATE(Engine::Reference, default_engine());
    const XtensaRun ran = run(engine, "movi a2, 83; movi a6, 0; syscall; mov a8, a2\n"
                                      "movi a2, 83; addmi a6, a8, 4096; syscall; sub a8, a2, a8\n"
                                      "movi a2, 12; movi a6, 0; mov a3, a1; movi a4, 4; syscall; mov a9, a2\n"
                                      "movi a2, 93; syscall; mov a10, a2\n"
                                      "movi a2, 4; movi a3, 7; simcall; mov a11, a2; movi a6, 42");
    CHECK(ran.machine.read_register("a8") == 4096);
    CHECK(ran.machine.read_register("a9") == 0);
    CHECK(int32_t(ran.machine.read_register("a10")) == -38); // ENOSYS
    CHECK(int32_t(ran.machine.read_register("a11")) == -1);
    CHECK(ran.machine.read_register("a3") == 9); // EBADF
    CHECK(ran.stop.status == 42);
}

} // namespace pzsim::test
