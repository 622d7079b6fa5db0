// Interrupts, stubs, stops, the stack meter and the JIT's cache. Expected cycles come from the timing of `zone`.
#include "machine/loaded.hpp"

#ifdef PZSIM_JIT
#include "engine/jit/jit_engine.hpp"
#include "machine/loader.hpp"
#endif

namespace pzsim::test {
namespace {

// Enables the timer, whose handler is the label `handler`, and goes on with `code`.
Guest waiting_for_timer(uint32_t tick, const std::string& code) {
    return Guest::assembly("la t0, handler; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8\n" +
                           arm_timer(tick) + code + "\n.balign 4\nhandler: nop");
}

Counters run_to_handler(const Guest& guest, Engine engine, uint64_t slice = UINT64_MAX) {
    Machine machine = loaded(guest, engine);
    machine.stop_at(Firmware::open(guest.elf()).symbol("handler").address);
    Stop stop{StopReason::CycleLimit};
    while (stop.reason == StopReason::CycleLimit) stop = machine.run(slice);
    REQUIRE(stop.reason == StopReason::Reached);
    CHECK(machine.read_register("mcause") == 0x8000'0007);
    return machine.counters();
}

} // namespace

TEST_CASE("the timer interrupts in the very cycle in which it expires") {
    const std::string code = GENERATE("1: .rept 100; addi a0, a0, 1; .endr; j 1b", "1: wfi; j 1b", "1: j 1b");
    for (const uint32_t tick : {20'000, 20'001}) {
        const Guest guest = waiting_for_timer(tick, code);
        const Counters stepped = run_to_handler(guest, Engine::Reference, 1);
        CHECK(stepped.cycles == 5 * tick);
        for (const Engine engine : both_engines()) CHECK(run_to_handler(guest, engine) == stepped);
    }
}

TEST_CASE("an interrupt that comes in a critical section is taken right at its end") {
    const std::string code = "1: csrci mstatus, 8; .rept 200; addi a0, a0, 1; .endr; csrsi mstatus, 8\nafter: j 1b";
    const Guest guest = waiting_for_timer(20'000, code);
    const Firmware firmware = Firmware::open(guest.elf());
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        machine.stop_at(firmware.symbol("handler").address);
        REQUIRE(machine.run(200'000).reason == StopReason::Reached);
        CHECK(machine.read_register("mepc") == firmware.symbol("after").address);
        CHECK(machine.cycles() - 5 * 20'000 <= 201);
    }
}

TEST_CASE("a guest that masks its timer and spins is stuck at once") {
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(waiting_for_timer(20'000, "nop; csrci mstatus, 8; nop\n1: j 1b"), engine);
        CHECK(machine.run().reason == StopReason::Stuck);
        CHECK(machine.cycles() < 30);
    }
}

TEST_CASE("minutes of sleeping or spinning pass at once") {
    constexpr uint64_t cycles = 5 * uint64_t{4'000'000'000};
    for (const Engine engine : both_engines()) {
        const Counters asleep = run_to_handler(waiting_for_timer(cycles / 5, "1: wfi; j 1b"), engine);
        CHECK(asleep.cycles == cycles);
        const Counters spinning = run_to_handler(waiting_for_timer(cycles / 5, "1: j 1b"), engine);
        CHECK(spinning.cycles == cycles);
        // Each jump takes two cycles.
        CHECK(spinning.instructions - asleep.instructions - asleep.stalls.at("idle") / 2 <= 1);
    }
}

TEST_CASE("a stub reads as its value, the smallest first, and ignores writes") {
    const Guest guest = Guest::checks(R"(
        li s0, 0x40000000
        sw s0, 0(s0)
        lw a0, 0(s0); IS(1, a0, 0x11228344)
        lb a0, 5(s0); IS(2, a0, 0xffffff83)
        lw a0, 8(s0); IS(3, a0, -1)
        lhu a0, 62(s0); IS(4, a0, 0x1122)
        TRY(lw a0, 64(s0)); TRAPPED(5, 5))");
    for (const Engine engine : both_engines()) {
        const Stop stop = loaded(guest, engine,
                                 {"stub.all.base=0x40000000", "stub.all.size=64", "stub.all.value=0x11228344",
                                  "stub.ready.base=0x40000008", "stub.ready.value=-1"})
                              .run();
        CHECK(stop.reason == StopReason::Exit);
        CHECK(stop.status == 0);
    }
}

TEST_CASE("a run stops before the instruction at a stop, also in code that is hot") {
    const Guest guest = Guest::assembly("1: addi a0, a0, 1\nmiddle: addi a1, a1, 1; j 1b");
    const Firmware firmware = Firmware::open(guest.elf());
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        machine.run(10'000);
        machine.stop_at(firmware.symbol("middle").address);
        CHECK(machine.run(10).reason == StopReason::Reached);
        CHECK(machine.read_register("a0") == machine.read_register("a1") + 1);

        Machine fresh = loaded(guest, engine);
        fresh.stop_at(firmware.symbol("_start").address);
        CHECK(fresh.run(10).reason == StopReason::Reached);
        CHECK(fresh.counters().cycles == 0);
    }
}

TEST_CASE("peak stack use is the deepest frame of the first stack, even if hot code makes it") {
    const Guest guest = Guest::assembly(R"(
        la sp, top
        li s0, 1
1:      mv a0, s0
        jal down
        mv s1, sp
        li sp, 0x20010000
        li a0, 200
        jal down
        mv sp, s1
        addi s0, s0, 1
        li t0, 101
        bne s0, t0, 1b
        li a7, 93
        ecall
down:   addi sp, sp, -32
        sw ra, 0(sp)
        li t0, 8
        sub sp, sp, t0
        addi a0, a0, -1
        beqz a0, 1f
        jal down
1:      addi sp, sp, 8
        lw ra, 0(sp)
        addi sp, sp, 32
        ret
        .bss
        .skip 0x1f00
top:)");
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        REQUIRE(machine.run().reason == StopReason::Exit);
        CHECK(machine.peak_stack() == 100 * (32 + 8));
    }
}

TEST_CASE("a trace that a console callback starts in hot code misses nothing") {
    const Guest guest = Guest::assembly(R"(
        li s0, 300
1:      li a0, 1; la a1, 1b; li a2, 1; li a7, 64; ecall
        addi s0, s0, -1; bnez s0, 1b
        li a7, 93; ecall)");
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        int outputs = 0;
        int retirements = 0;
        machine.set_console({.output = [&](std::string_view) {
            if (++outputs == 200) machine.trace_retirements([&](const Retirement&) { ++retirements; });
        }});
        machine.run();
        CHECK(retirements == 3 + 100 * 8 + 2);
    }
}

#ifdef PZSIM_JIT
namespace {

struct JitRun {
    uint64_t regions, cycles;
    int status;
};

JitRun run_on_jit(const Guest& guest, size_t cache_bytes) {
    const MachineSpec spec = read_machine_spec(MachineConfig::preset_text("zone"), "zone", {});
    System system{spec};
    jit::JitEngine engine{system, {.cache_bytes = cache_bytes, .hot_visits = 64}};
    load_program(system, ElfImage{"guest", read_file(guest.elf())});
    engine.run(never);
    return {engine.translated_regions(), system.hart.cycles, system.end->status};
}

} // namespace

TEST_CASE("a full JIT cache is flushed and the run goes on") {
    const Guest guest = Guest::assembly(R"(
        li s0, 4
again:  .rept 60
        li a1, 200
1:      addi a0, a0, 3
        addi a1, a1, -1
        bnez a1, 1b
        jal 2f
2:
        .endr
        addi s0, s0, -1
        bnez s0, again
        li a7, 93
        ecall)");
    Machine reference = loaded(guest, Engine::Reference);
    reference.run();
    const JitRun roomy = run_on_jit(guest, jit::HostCode::most_cache_bytes);
    const JitRun cramped = run_on_jit(guest, 2048);
    CHECK(cramped.regions > 3 * roomy.regions);
    CHECK(cramped.status == 4 * 60 * 200 * 3);
    CHECK(cramped.cycles == reference.counters().cycles);
}

TEST_CASE("code that is patched again and again leaves the rest untranslated") {
    const Guest guest = Guest::assembly(R"(
        li s0, 1000
again:  la t0, 1f; lw t1, 0(t0); sw t1, 0(t0)
        li a1, 600
1:      addi a1, a1, -1
        bnez a1, 1b
        .rept 50
        jal 2f
2:
        .endr
        addi s0, s0, -1
        bnez s0, again
        li a7, 93
        ecall)");
    CHECK(run_on_jit(guest, jit::HostCode::most_cache_bytes).regions < 3 * 1000);
}

TEST_CASE("a fetch that faults again takes no more memory") {
    const MachineSpec spec = read_machine_spec(MachineConfig::preset_text("zone"), "zone", {});
    System system{spec};
    const CachedInstruction* first = &system.code.at(0x7000'0000);
    CHECK(first->record == nullptr);
    CHECK(&system.code.at(0x7000'0000) == first);
}

TEST_CASE("switching mode and PMP translates nothing anew") {
    const auto regions_after = [](int switches) {
        const Guest guest = Guest::checks("li s0, " + std::to_string(switches) + R"(
            li t0, 0x2000ffff; csrw pmpaddr0, t0; csrwi pmpcfg0, 0x1f
round:      csrr t0, pmpaddr0; li t1, 0x8000; xor t0, t0, t1; csrw pmpaddr0, t0
            TO_USER
            li a0, 20
3:          addi a0, a0, -1; bnez a0, 3b
            TRY(ecall); TRAPPED(1, 8)
            addi s0, s0, -1; bnez s0, round)");
        const JitRun run = run_on_jit(guest, jit::HostCode::most_cache_bytes);
        REQUIRE(run.status == 0);
        return run.regions;
    };
    CHECK(regions_after(200) > 0);
    CHECK(regions_after(2000) == regions_after(200));
}
#endif

} // namespace pzsim::test
