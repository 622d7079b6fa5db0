// What QEMU can't tell: cycles, the tick timer, and stops between a jump and its delay slot.
#include "or1k/programs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>
#include <pzsim/leak_check.hpp>

namespace pzsim::test {
namespace {

auto both_engines() {
    return Catch::Generators::values({Engine::Reference, default_engine()});
}

// r1 points at RAM. The handler, if any, serves that vector. The program exits with r3.
std::string build(const ScratchFolder& folder, const std::string& code, unsigned vector = 0,
                  const std::string& handler = "") {
    return assemble_or1k(folder, fmt::format(".org {}\n{}\n.org 0x2000\nleaf: l.jr r9; l.addi r11, r3, 1\n"
                                             ".globl _start\n_start: {}\nl.nop 1",
                                             vector, handler, code));
}

// The cycles of one pass through `code`, in a loop that is long enough to be translated.
uint64_t cycles_of(Engine engine, const std::string& preset, const std::string& code) {
    constexpr uint64_t rounds = 1000;
    const auto total = [&](const std::string& body) {
        const ScratchFolder folder;
        const std::string loop = fmt::format("li r7, {}; li r8, leaf\n0: l.sfeq r0, r0; {}\n"
                                             "1: l.nop; l.addi r7, r7, -1; l.sfne r7, r0; l.bf 0b; l.nop",
                                             rounds, body);
        Or1kMachine machine{build(folder, loop), engine, {}, preset};
        REQUIRE(machine.finish().reason == StopReason::Exit);
        return machine.cycles();
    };
    static const std::map<std::string, uint64_t> empty{{"sir10us", 6 * rounds + 4 + 4},
                                                       {"or1200", 8 * rounds - 1 + 4 + 4}};
    const uint64_t added = total(code) - empty.at(preset);
    REQUIRE(added % rounds == 0);
    return added / rounds;
}

// Calls, computed jumps, and branches both ways, with work in every slot.
const std::string jumping =
    "li r7, 300; li r8, leaf\n"
    "0: l.jalr r8; l.or r3, r7, r7; l.andi r4, r7, 1; l.sfeq r4, r0; l.bf 1f; l.add r5, r5, r11\n"
    "l.jal leaf; l.sub r3, r0, r5; l.addc r5, r5, r11\n"
    "1: l.addi r7, r7, -1; l.sfne r7, r0; l.bf 0b; l.xor r6, r6, r5; l.xor r3, r5, r6";

} // namespace

TEST_CASE("OpenRISC instructions take the cycles of the timing table") {
    const auto [code, or10n, or1200] = GENERATE(table<std::string, uint64_t, uint64_t>({
        {"", 0, 0},
        {"l.add r3, r4, r5; l.slli r3, r3, 1", 2, 2},
        {"l.lwz r3, 0(r1); l.add r4, r3, r3", 2 + 1, 2 + 1},
        {"l.lwz r3, 0(r1); l.nop; l.add r4, r3, r3", 3, 3 + 1},
        {"l.sw 0(r1), r3; l.sw 4(r1), r3", 2, 2},
        {"l.mul r3, r4, r5; l.sfeq r3, r0", 2 + 1, 2 + 2},
        {"l.mul r3, r4, r5; l.sfeq r4, r0", 2, 2 + 2},
        {"l.mul r3, r4, r5; l.sw 0(r1), r4; l.add r6, r3, r3", 3, 3 + 2},
        {"l.mul r3, r4, r5; l.add r6, r4, r4", 2 + 1, 2 + 2},
        {"l.mul r3, r4, r5; l.lwz r6, 0(r1)", 2 + 1, 2 + 2 + 1},
        {"l.mul r3, r4, r5; l.add r6, r3, r3", 2 + 1, 2 + 2},
        {"l.mul r3, r4, r5; l.mul r6, r4, r5", 2, 2 + 4},
        {"l.muld r4, r5; l.add r6, r4, r4", 2, 2},
        {"l.div r3, r4, r7", 32, 32},
        {"l.sfne r0, r0; l.bf 1f; l.nop", 3, 3 + 1},
        {"l.bf 1f; l.nop; l.nop", 2, 2 + 2},
        {"l.j 1f; l.lwz r3, 0(r1); l.nop", 2, 2 + 2 + 1},
        {"l.jal leaf; l.nop", 4, 4 + 4},
        {"l.jalr r8; l.lwz r3, 0(r1)", 4, 4 + 4 + 1},
    }));
    const Engine engine = GENERATE(both_engines());
    CAPTURE(code, engine);
    CHECK(cycles_of(engine, "sir10us", code) == or10n);
    CHECK(cycles_of(engine, "or1200", code) == or1200);
}

TEST_CASE("subtraction and unsigned multiplication set the flags that the manual gives") {
    const ScratchFolder folder;
    const std::string program =
        build(folder, "l.sub r7, r4, r5; l.mfspr r10, r0, 17; l.mulu r7, r4, r5; l.mfspr r11, r0, 17\n"
                      "l.mtspr r0, r4, 0x2802; l.movhi r6, 1; l.msb r5, r6; l.mfspr r12, r0, 17");
    const std::array<uint32_t, 7> edges{0, 1, 0x1'0000, 0x7fff'ffff, 0x8000'0000, 0x8000'0001, 0xffff'ffff};
    for (size_t n = 0; n < edges.size() * edges.size(); ++n) {
        const uint32_t a = edges[n / edges.size()], b = edges[n % edges.size()];
        Or1kMachine machine{program};
        machine.write_register("r4", a);
        machine.write_register("r5", b);
        machine.finish();
        const int64_t difference = int64_t{int32_t(a)} - int32_t(b);
        const bool overflows = difference != int32_t(difference), product_carries = uint64_t{a} * b > UINT32_MAX;
        int64_t accumulated = 0;
        const bool mac_overflows =
            __builtin_sub_overflow(int64_t(uint64_t{a} << 32), int64_t{int32_t(b)} * 0x1'0000, &accumulated);
        const auto sr = [](bool carry, bool overflow) {
            return 0x8001U | (carry ? 0x400 : 0) | (overflow ? 0x800 : 0);
        };
        CAPTURE(a, b);
        CHECK(machine.read_register("r10") == sr(a < b, overflows));
        CHECK(machine.read_register("r11") == sr(product_carries, overflows));
        CHECK(machine.read_register("r12") == sr(product_carries, mac_overflows));
    }
}

TEST_CASE("a stop, a checkpoint or a call at any cycle, also before a delay slot, changes no result") {
    const ScratchFolder folder;
    const std::string program = build(folder, jumping), preset = GENERATE("sir10us", "or1200");
    const std::vector<std::string> small{"ram.size=4KiB", "memory.low.size=16KiB"};
    Or1kMachine whole{program, Engine::Reference, small, preset};
    const int status = whole.finish().status;

    for (uint64_t cycles = 3000; cycles < 3045; ++cycles) {
        CAPTURE(preset, cycles);
        Or1kMachine stopped{program, default_engine(), small, preset},
            restored{program, default_engine(), small, preset};
        stopped.run(cycles);
        REQUIRE(stopped.cycles() == cycles);
        restored.restore(Checkpoint::from_bytes("saved", stopped.checkpoint().to_bytes()));
        CHECK(restored.finish().status == status);
        CHECK((restored.counters() == whole.counters()));

        stopped.set_pc(stopped.pc());
        CHECK(uint32_t(stopped.call("leaf", {UINT32_MAX}).value) == 0);
        CHECK(stopped.finish().status == status);
    }
}

TEST_CASE("a measured region has the return's delay slot, and not the call's") {
    const ScratchFolder folder;
    Or1kMachine machine{build(folder, jumping), GENERATE(both_engines())};
    machine.measure("leaf");
    machine.finish();
    CHECK((machine.regions().at("leaf") == Region{450, 2 * 450, 2 * 450}));
}

TEST_CASE("the tick timer counts cycles in each of its modes") {
    // TTCR is 0 in the cycle of the first l.mtspr, and is read 51 and 52 cycles later.
    const auto [mode, count, is_pending] = GENERATE(table<uint32_t, int, bool>({{0x2000'0013, 0, false},
                                                                                {0x6000'0013, 51 % 20, true},
                                                                                {0xa000'0013, 19, true},
                                                                                {0xe000'0013, 51, true},
                                                                                {0xc000'0013, 51, false},
                                                                                {0xe000'0033, 51, true},
                                                                                {0xe000'0034, 51, false}}));
    const ScratchFolder folder;
    Or1kMachine machine{
        build(folder, fmt::format("li r4, {}; li r6, 0x5000; l.mtspr r6, r4, 0\n.rept 50\nl.nop\n.endr\n"
                                  "l.mfspr r3, r6, 0x100; l.mfspr r5, r0, 0x5000",
                                  mode))};
    CAPTURE(mode);
    CHECK(machine.finish().status == count);
    CHECK(machine.read_register("r5") == (mode | (is_pending ? 1U << 28 : 0)));
}

TEST_CASE("a tick comes on its cycle, or one later to pass a delay slot, and waiting for it takes no time") {
    const auto [wait, may_be_late] = GENERATE(table<std::string, bool>(
        {{"l.j .; l.nop", true}, {"l.j .; l.addi r6, r6, 1", true}, {"li r5, 0x10; l.mtspr r0, r5, 0x4000", false}}));
    const uint32_t period = GENERATE(100'000, 100'001);
    const ScratchFolder folder;
    Or1kMachine machine{build(folder,
                              fmt::format("li r4, 3; l.mtspr r0, r4, 17; li r4, {}; l.mtspr r0, r4, 0x5000\n{}",
                                          0xe000'0000 | period, wait),
                              0x500, "l.mfspr r3, r0, 0x5100; l.mfspr r4, r0, 17; l.nop 1"),
                        GENERATE(both_engines())};
    CAPTURE(wait, period);
    // The match shows a cycle later, and the handler takes two to be fetched.
    const uint32_t late = may_be_late ? period % 2 : 0;
    CHECK(uint32_t(machine.finish().status) == period + 1 + late + 2);
    CHECK(machine.read_register("r4") == 0x8001);
}

TEST_CASE("a line of the PIC interrupts once it is unmasked") {
    const ScratchFolder folder;
    Or1kMachine machine{build(folder, "li r4, 5; l.mtspr r0, r4, 17; li r4, 0x20; l.mtspr r0, r4, 0x4800\nl.j .; l.nop",
                              0x800, "l.mfspr r3, r0, 0x4802; l.nop 1"),
                        GENERATE(both_engines())};
    machine.set_interrupt(31, true);
    CHECK(machine.finish().reason == StopReason::Idle);
    machine.set_interrupt(5, true);
    CHECK(machine.finish().status == 0x20);
}

TEST_CASE("a fault in a delay slot saves the jump's address") {
    const auto [access, vector, address] =
        GENERATE(table<std::string, unsigned, uint32_t>({{"l.lhz r3, 1(r4)", 0x600, 0x5000'0001},
                                                         {"l.sw 4(r4), r3", 0x200, 0x5000'0004},
                                                         {"l.j leaf", 0x700, 0x2014}}));
    const ScratchFolder folder;
    Or1kMachine machine{build(folder, "li r4, 0x50000000; l.bf leaf; " + access, vector, "l.nop 1")};
    REQUIRE(machine.finish().reason == StopReason::Exit);
    CHECK(machine.read_register("epcr") == 0x2010);
    CHECK(machine.read_register("eear") == address);
    CHECK(machine.read_register("sr") == 0xa001);
}

TEST_CASE("user mode can't reach SR") {
    const ScratchFolder folder;
    Or1kMachine machine{
        build(folder, "l.mtspr r0, r0, 17; li r4, 1; l.mtspr r0, r4, 17; l.mfspr r3, r0, 17; l.rfe", 0x700, "l.nop 1")};
    CHECK(machine.finish().status == 0);
    CHECK(machine.read_register("esr") == 0x8000);
}

TEST_CASE("an OpenRISC run that can't go on says why") {
    const auto [code, message] = GENERATE(table<std::string, std::string>({
        {"l.j .; l.nop", "jumps to itself"},
        {"l.j leaf; l.j leaf", "delay slot of another jump"},
        {"l.jr r0; l.nop", "zeroed memory"},
        {"l.lwz r3, 2(r1)", "misaligned"},
        {"lf.add.s r3, r3, r3", "-mhard-float"},
    }));
    const ScratchFolder folder;
    CHECK_THAT(Or1kMachine(build(folder, code), GENERATE(both_engines())).finish().message, contains(message));
    CHECK_THROWS_WITH(MachineConfig::open("sir10us", {"predictor.kind=static"}), contains("delay slots"));
}

TEST_CASE("code that covers the vectors is no handler, and Or1ksim's hooks print") {
    const ScratchFolder folder;
    Or1kMachine machine{assemble_or1k(folder, ".globl _start\n_start: .rept 1000\nl.addi r3, r3, 1\n.endr\n"
                                              "l.nop 2; li r3, 65; l.nop 4; li r11, 93; l.sys 1")};
    CHECK(machine.finish().status == 65);
    CHECK(machine.output == "report(0x000003e8);\nA");
}

TEST_CASE("the host sees a big-endian guest's memory in address order, and its devices' registers as numbers") {
    const ScratchFolder folder;
    Or1kMachine machine{build(folder, "li r4, 0x11223344; li r5, 0x50000000; l.sw 0x100(r0), r4; l.sh 2(r5), r4\n"
                                      "li r6, 0x60000000; l.lbz r3, 0(r6); l.lwz r7, 0(r6)"),
                        default_engine(),
                        {"stub.id.base=0x60000000", "stub.id.value=0x0a0b0c0d"}};
    uint64_t stored = 0;
    std::vector<uint64_t> recorded;
    machine.map_device({"port", 0x5000'0000, 4, [&](BusAccess& access) { stored = access.value; }});
    machine.trace_instructions([&](const InstructionRecord& record) {
        if (record.mem_wmask != 0) recorded.push_back(record.mem_wdata[0]);
    });
    CHECK(machine.finish().status == 0x0a);
    CHECK(machine.read_register("r7") == 0x0a0b'0c0d);
    std::array<uint8_t, 4> bytes{};
    machine.read_memory(0x100, bytes);
    CHECK(bytes == std::array<uint8_t, 4>{0x11, 0x22, 0x33, 0x44});
    CHECK(stored == 0x3344);
    CHECK(recorded == std::vector<uint64_t>{0x4433'2211, 0x4433});

    for (uint32_t flags = 0; flags < 8; ++flags) {
        machine.write_register("sr", flags << 9);
        CHECK(machine.read_register("sr") == (0x8000 | flags << 9));
    }
}

TEST_CASE("the leak check follows a secret byte through big-endian words, the flag and the carry") {
    const auto [use, leaks] = GENERATE(table<std::string, bool>({
        {"l.srli r4, r4, 24; l.sfeq r4, r0", true},
        {"l.slli r4, r4, 8; l.sfeq r4, r0", false},
        {"l.sw 4(r8), r4; l.lbz r4, 4(r8); l.sfeq r4, r0", true},
        {"l.sw 4(r8), r4; l.lhs r4, 6(r8); l.sfeq r4, r0", false},
        {"l.add r4, r4, r4; l.mul r5, r7, r7; l.addc r4, r0, r0; l.sfeq r4, r0", true},
        {"l.mul r4, r4, r4; l.addc r4, r0, r0; l.sfeq r4, r0", false},
    }));
    const ScratchFolder folder;
    Or1kMachine machine{build(folder, fmt::format("li r8, 0x10000; li r7, 1; l.nop 0x6000 + 32 * 8 + 7; li r7, 200\n"
                                                  "0: l.lwz r4, 0(r8); {}; l.bf 1f; l.nop\n"
                                                  "1: l.addi r7, r7, -1; l.sfne r7, r0; l.bf 0b; l.nop",
                                                  use)),
                        GENERATE(both_engines())};
    const LeakCheck check{machine};
    machine.finish();
    CAPTURE(use);
    REQUIRE(check.findings().size() == (leaks ? 1 : 0));
    if (leaks) CHECK(check.findings()[0].count == 200);
}

TEST_CASE("the runtime switches tasks on ticks, and names a fault") {
    const ScratchFolder folder;
    const Finished ran = run_pzsim({"run", "--quiet", compile_or1k(folder, {source_path("tests/or1k/tasks.c")})});
    CHECK(ran.output == "1 1 1\n");
    CHECK_THAT(ran.errors, contains("cause 2, address or value 0x50000000"));
    CHECK(ran.status == 134);
}

TEST_CASE("a backtrace on OpenRISC names the lines of the calls") {
    const ScratchFolder folder;
    const std::string source = folder.write("deep.c", "__attribute__((noipa)) int inner(int* p) { return *p; }\n"
                                                      "__attribute__((noipa)) int outer(int* p) {\n"
                                                      "    int n = inner(p);\n"
                                                      "    return n + 1; }\n"
                                                      "int main(void) { return outer((int*)0x50000000) + 1; }");
    const bool has_lines = GENERATE(true, false);
    Or1kMachine machine{compile_or1k(folder, {source, has_lines ? "-g" : "-g0"})};
    REQUIRE(machine.finish().reason == StopReason::Fault);
    const std::vector<CodePlace> stack = machine.backtrace();
    REQUIRE(stack.size() >= 3);
    CHECK(stack[0].function + " " + stack[1].function + " " + stack[2].function == "inner outer main");
    CHECK(stack[1].line == (has_lines ? 3 : 0));
}

} // namespace pzsim::test
