// What a user is told when a guest faults or can never go on.
#include "machine/loaded.hpp"

namespace pzsim::test {

TEST_CASE("a backtrace names each call, with lines if there is debug data") {
    const std::string flags = GENERATE("-g", "-g -O0", "-gdwarf-4", "-g0");
    const Guest guest{"crash.c", "// flags: --crt0=hosted " + flags + R"(
static inline __attribute__((always_inline)) int peek(volatile int* p) { return *p; }
__attribute__((noipa)) int leaf(int* p) { return peek(p) + 1; }
__attribute__((noipa)) int deep(int n) {
    volatile char room[5000];
    room[n] = 1;
    return room[1] + (n == 0 ? leaf((int*)16) : deep(n - 1)) * room[2];
}
int main(void) { return deep(1) + 1; })"};
    Machine machine = loaded(guest, default_engine());
    REQUIRE(machine.run().reason == StopReason::Fault);

    std::string stack;
    for (const CodePlace& place : machine.backtrace()) stack += place.function + ":" + std::to_string(place.line) + " ";
    CAPTURE(flags);
    CHECK_THAT(stack,
               contains(flags == "-g0" ? "leaf:0 deep:0 deep:0 main:0 " : "peek:2 leaf:3 deep:7 deep:7 main:9 "));
    CHECK(machine.backtrace()[0].file == (flags == "-g0" ? "" : guest.path("crash.c")));
}

TEST_CASE("an instruction that the machine lacks is named, with a setting that makes it run") {
    const auto [code, name, setting] = GENERATE(table<std::string, std::string, std::string>({
        {"amoadd.w a0, a1, (sp)", "amoadd.w", "core.isa=rv32imac"},
        {"sh1add a0, a1, a2", "sh1add a0, a1, a2", "core.isa=rv32imc_zba"},
        {"rori a0, a1, 3", "rori", "core.isa=rv32imc_zbb"},
        {"aes32esmi a0, a1, a2, 3", "aes32esmi a0, a1, a2, 3", "core.isa=rv32imc_zkne"},
        {".insn r 0x33, 5, 7, a0, a1, a2", "czero.eqz", "core.isa=rv32imc_zicond"},
        {"csrr a0, 0xbc0", "0xbc0", "core.stub_csrs=true"},
        {".word 0x0c20a18b", "cr_xor", "zone.enabled=true"},
    }));
    const Guest guest = Guest::assembly("// flags: -march=rv32imac_zba_zbb_zkne\n" + code + "\nli a7, 93; ecall");
    const Stop stop = loaded(guest, default_engine(), {"zone.enabled=false"}).run();
    CHECK(stop.reason == StopReason::Fault);
    CHECK_THAT(stop.message, contains(name) && contains("--set " + setting));
    CHECK(loaded(guest, default_engine(), {"zone.enabled=false", setting}).run().reason == StopReason::Exit);
}

TEST_CASE("a jump into compressed code names the machine's instruction set") {
    const Guest guest = Guest::assembly(".option norvc\nj .+6");
    CHECK_THAT(loaded(guest, default_engine(), {}, {}, "vexriscv").run().message,
               contains("build it for machine vexriscv, whose core.isa is rv32im"));
}

TEST_CASE("a fault says what kind of cure it needs") {
    const auto [code, phrase] = GENERATE(table<std::string, std::string>({
        {".word 0x00b57553", "floating-point"},
        {"csrwi 0x003, 0", "floating-point"},
        {"sw a0, 8(zero)", "may be null"},
        {"li a0, 0x40021008; lw a0, 0(a0)", "--set stub.at_40021000.base=0x40021000"},
        {"csrw mstatus, zero; la t0, 1f; csrw mepc, t0; mret; 1: nop", "PMP forbids"},
        {"li a0, 0x500000; li a1, 4; jr a1", "a jump to 0x00000004"},
    }));
    CHECK_THAT(loaded(Guest::assembly(code), default_engine()).run().message, contains(phrase));
}

TEST_CASE("a guest that can never go on is stopped, in the same cycle on both engines") {
    const std::string armed = arm_timer(4'000'000'000);
    const std::string enable = "li t0, 0x80; csrw mie, t0\n";
    const auto [code, phrase] = GENERATE_COPY(table<std::string, std::string>({
        {armed + "csrsi mstatus, 8; 1: j 1b", "jumps to itself"},
        {armed + enable + "1: j 1b", "jumps to itself"},
        {armed + "csrsi mstatus, 8; wfi", "waits for an interrupt"},
        {armed + enable + "la t0, 1f; csrw mtvec, t0; csrsi mstatus, 8; ecall; .balign 4; 1: j 1b", "jumps to itself"},
        {"1: sw a0, 0(sp); sw sp, 0(sp); div a1, a0, a0; beqz a0, 1b", "changes nothing"},
        {"li a0, 0x40000000; 1: lw a1, 4(a0); div a2, a1, a1; beqz a1, 1b",
         "polls 0x40000004, which always reads 0x0; set stub.chip.value"},
        {"la t0, 1f; csrw mtvec, t0; lw a0, 0(zero); .balign 4; 1: div a1, a0, a0; mret", "changes nothing"},
    }));
    CAPTURE(code);
    const Guest guest = Guest::assembly(code);
    std::vector<Counters> counters;
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine, {"stub.chip.base=0x40000000", "stub.chip.size=64"});
        const Stop stop = machine.run(20'000'000);
        CHECK(stop.reason == (code.ends_with("wfi") ? StopReason::Idle : StopReason::Stuck));
        CHECK_THAT(stop.message, contains(phrase));
        counters.push_back(machine.counters());
    }
    CHECK(counters[0] == counters[1]);
}

TEST_CASE("a loop that gets somewhere is left to run") {
    const std::string code = GENERATE("lw a1, 0(sp); addi a1, a1, 1; sw a1, 0(sp); li a1, 0", "rdcycleh a1",
                                      "li a1, 0x0200bffc; lw a1, 0(a1)");
    const Guest guest = Guest::assembly("1: " + code + "; div a2, a0, a0; j 1b");
    CHECK(loaded(guest, default_engine()).run(20'000'000).reason == StopReason::CycleLimit);
}

TEST_CASE("a stuck guest goes on once the host has written what it waits for") {
    const Guest guest = Guest::assembly("li a1, 0x20000000; 1: lw a0, 0(a1); beqz a0, 1b; li a7, 93; ecall");
    Machine machine = loaded(guest, default_engine());
    REQUIRE(machine.run().reason == StopReason::Stuck);
    machine.write_memory(0x2000'0000, std::array<uint8_t, 1>{9});
    CHECK(machine.run().status == 9);
}

TEST_CASE("the fault that led into a handler which never returns is reported") {
    const Guest guest = Guest::assembly("la t0, hang; csrw mtvec, t0; jal culprit\n"
                                        "culprit: li s3, 0x1234; sw s3, 12(zero)\n.balign 4; hang: j hang");
    Machine machine = loaded(guest, default_engine());
    CHECK_THAT(machine.run().message, contains("in hang"));
    REQUIRE(machine.clues().size() == 1);
    CHECK_THAT(machine.clues()[0], contains("in culprit: a store to 0x0000000c") && contains("s3, 12(zero)") &&
                                       contains("in _start") && contains("s3   0x00001234"));
}

} // namespace pzsim::test
