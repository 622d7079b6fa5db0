#include "cli/guests.hpp"

#include <pzsim/leak_check.hpp>

using namespace pzsim;
using namespace pzsim::test;

namespace {

class Trial : public ScratchFolder {
public:
    explicit Trial(const std::string& change = "", const std::string& option = "-Wall") {
        run_tool({"cc", "-shared", "-fPIC", "-I" + source_path("include"), "-DCHANGE=" + change, option,
                  source_path("tests/plugins/trial.c"), "-o", library()});
    }

    std::string library() const { return path("trial.so"); }

    Machine machine(const Guest& guest, Engine engine, const std::vector<std::string>& settings = {}) const {
        Machine machine{MachineConfig::open("zone", settings, {library()}), engine};
        machine.load(Firmware::open(guest.elf()));
        return machine;
    }
};

// The plug-in's instructions for the assembler.
Guest guest_with(const std::string& code) {
    std::string macros;
    int function = 0;
    for (const std::string name : {"accumulate", "slow", "through_multiplier", "add_bits"})
        macros +=
            ".macro " + name + " d, a\n.insn r 0x7b, " + std::to_string(++function) + ", 0, \\d, \\a, x0\n.endm\n";
    return Guest::assembly(macros + code + exit_with_a0);
}

Engine either_engine() {
    return GENERATE(Engine::Reference, default_engine());
}

} // namespace

TEST_CASE("the tables run on a machine that has a plug-in") {
    const Trial trial;
    const std::vector<std::string> line{"tables", "zone/8/aes-128/small", "--machine", "zone",
                                        "--set",  "trial.port_bits=64"};
    CHECK(run_pzsim(line).status == 125);
    std::vector with_plugin = line;
    with_plugin.insert(with_plugin.end(), {"--plugin", trial.library()});
    CHECK_THAT(run_pzsim(with_plugin).output, contains("trial.port_bits=64"));
}

TEST_CASE("a plug-in's instructions reach C and listings, with its own state and the zone's") {
    const Trial trial;
    const std::string elf = trial.path("use.elf");
    const std::string source = trial.write("use.c", R"(#include <pzsim/zone.h>
#include <stdio.h>
int main(void) {
    for (int n = 0; n < 4096; n++) pz_accumulate(n), pz_add_bits(n);
    pz_mt_word(1, 0xff0, 3);
    pz_mt_word(2, 0x0ff, 3);
    pz_twin_xor(3, 1, 2);
    printf("%d %x\n", (int)pz_copy_slow(pz_accumulate(0)), (int)pz_mf_word(3, 3));
})");
    REQUIRE(run_pzsim({"cc", "--plugin", trial.library(), source, "-o", elf}).status == 0);

    const std::string expected = std::to_string(4095 * 4096 / 2 + 12 * 4096 / 2) + " f0f\n";
    CHECK(run_pzsim({"run", elf, "--plugin", trial.library()}).output == expected);
    CHECK(run_pzsim({"run", elf, "--plugin", trial.library(), "--engine", "reference"}).output == expected);
    CHECK_THAT(run_pzsim({"disasm", elf, "--plugin", trial.library()}).output, contains("twin_xor cr3, cr1, cr2"));
    CHECK(run_pzsim({"run", elf}).status == 126);
    CHECK(run_pzsim({"run", elf, "--plugin", trial.library(), "--set", "trial.enabled=false"}).status == 126);
}

TEST_CASE("a plug-in's unit has a latency and an issue rate, and the zone's can be used") {
    const Trial trial;
    const Engine engine = either_engine();
    // In each of 1,000 rounds, after which the units come to rest.
    const auto stalls = [&](const std::string& code, const std::string& cause,
                            const std::vector<std::string>& settings) {
        Machine machine =
            trial.machine(guest_with("li s0, 1000\n1: " + code + "\n.rept 8\nnop\n.endr\naddi s0, s0, -1; bnez s0, 1b"),
                          engine, settings);
        REQUIRE(machine.run().reason == StopReason::Exit);
        return double(machine.counters().stalls.at(cause)) / 1000;
    };
    const std::string dependent = "slow t0, t1; addi t0, t0, 1";
    CHECK(stalls(dependent, "trial_slow", {}) == 5);
    CHECK(stalls(dependent, "trial_slow", {"trial.slow.latency=3"}) == 2);
    const std::string three = "slow t0, a0; slow t1, a0; slow t2, a0";
    CHECK(stalls(three, "trial_slow", {}) == 2);
    CHECK(stalls(three, "trial_slow", {"trial.slow.interval=1"}) == 0);
    CHECK(stalls(three, "trial_slow", {"trial.slow.interval=6"}) == 10);
    CHECK(stalls("through_multiplier t0, t1", "zone_multiplier",
                 {"zone.multiplier.latency=9", "zone.multiplier.overlap=false"}) == 8);
}

TEST_CASE("secrets follow a plug-in's micro-ops bit by bit, and fill all of a callback's outputs") {
    const Trial trial;
    const Guest guest = guest_with("add_bits s1, sp; la t0, key; lbu t0, 0(t0); andi t0, t0, 4\n"
                                   "slow s2, t0; add_bits s3, t0; add_bits s4, zero\n"
                                   ".data\n.type key, @object\n.size key, 1\nkey: .byte 4\n.text");
    Machine machine = trial.machine(guest, either_engine());
    LeakCheck check{machine};
    check.secret_symbol("key");
    machine.run();
    CHECK(check.secret_bits_of_register("s1") == 0);
    CHECK(check.secret_bits_of_register("s2") == 4);
    CHECK(check.secret_bits_of_register("s3") == UINT32_MAX);
    CHECK(check.secret_bits_of_register("total") == UINT32_MAX);
    CHECK(check.secret_bits_of_register("s4") == UINT32_MAX); // through `total`
}

TEST_CASE("a plug-in's device has state in each machine, wait states, interrupts and bus errors") {
    const Trial trial;
    const Engine engine = either_engine();
    const std::string add_twice = "li t0, 0x40000000; li t1, 2500; sw t1, 0(t0); sw t1, 0(t0)\n";
    const Guest sum = guest_with(add_twice + "lw a0, 0(t0)");
    Machine first = trial.machine(sum, engine), second = trial.machine(sum, engine);
    first.run(9);
    const Checkpoint after_a_store = first.checkpoint();
    CHECK(first.run().status == 5000);
    CHECK(second.run().status == 5000);
    second.restore(after_a_store);
    CHECK(second.run().status == 5000);
    second.reset();
    CHECK(second.run().status == 5000);

    Machine writer = trial.machine(guest_with(add_twice + "sw zero, 0(t0)"), engine);
    writer.run();
    CHECK(first.counters().cycles == writer.counters().cycles + 5);

    const Guest sleeper = guest_with(add_twice + "li t1, 0x800; csrs mie, t1; wfi; csrr a0, mcycle");
    CHECK(trial.machine(sleeper, engine).run().status / 10 == 500);
    CHECK(trial.machine(guest_with(add_twice + "lw a0, 4(t0)"), engine).run().reason == StopReason::Fault);
    CHECK(trial.machine(sum, engine, {"device.adder.base=0x50000000"}).run().reason == StopReason::Fault);
}

TEST_CASE("a faulty plug-in is refused, naming what is wrong") {
    const Guest guest = hello();
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {"plugin.version = 99", {"trial.so", "version 99", "pzsim has 1"}},
        {"extension.version = 0", {"trial.so", "version 0"}},
        {"return NULL", {"trial.so", "NULL"}},
        {"extension.name = NULL", {"trial.so", "needs a name"}},
        {"extension.name = \"zone\"", {"pzsim itself has the extension zone"}},
        {"extension.cores[0] = \"xtensa\"", {"trial", "no encodings for rv32"}},
        {"extension.instructions = NULL", {"5 instructions"}},
        {"instructions[0].patterns[0] = \"0000000 00000 aaaaa 000 ddddd 0110011\"", {"accumulate in trial", "add in"}},
        {"instructions[0].patterns[0] = \"0000000 00000 aaaaa 001 ddddd 111101\"", {"accumulate", "32 bits"}},
        {"instructions[0].patterns[0] = \"0000000 00000 aaaaa 001 ddddd 1111010\"", {"accumulate", "reads 16"}},
        {"instructions[0].mnemonic = \"cr_mul\"", {"trial and zone", "cr_mul"}},
        {"instructions[0].format = NULL", {"accumulate", "format"}},
        {"instructions[0].semantics = NULL", {"accumulate", "semantics"}},
        {"instructions[0].unit = \"divider\"", {"accumulate", "divider"}},
        {"instructions[0].semantics = twin_xor", {"accumulate", "a rule of the builder"}},
        {"rr.operands[0].file = 3", {"accumulate", "register files"}},
        {"rr.operands[0].layout = \"4..0\"", {"accumulate", "layouts"}},
        {"files[0].count = 4", {"cr", "another shape"}},
        {"unit.name = \"multiplier\"", {"multiplier of trial", "zone"}},
        {"unit.latency = 0", {"slow", "latency"}},
        {"device.access = NULL", {"adder", "access function"}},
        {"device.base = 0x80000000", {"device.adder", "overlaps ram"}},
    };
    for (const auto& [change, phrases] : cases) {
        CAPTURE(change);
        check_refused({"run", guest.elf(), "--plugin", Trial{change}.library()}, phrases);
    }
}

TEST_CASE("files that are no plug-in are refused, and a machine file loads none") {
    const Guest guest = hello();
    const Trial trial;
    const auto refused = [&](const std::string& file, const std::string& phrase) {
        check_refused({"run", guest.elf(), "--plugin", file}, {file, phrase});
    };
    refused(trial.path("missing.so"), "No such file");
    refused(trial.write("text.so", "hello"), "no shared object");
    refused(guest.elf(), "no shared object");
    refused(trial.write("short.so", read_file(trial.library()).substr(0, 5000)), "cut short");
    refused(Trial{"", "-Dpzsim_plugin=other"}.library(), "no entry point");
    refused(Trial{"void absent(void); absent()"}.library(), "absent");
    check_refused({"run", guest.elf(), "--plugin", trial.library(), "--plugin", trial.library()}, {"trial already"});

    const std::string machine =
        trial.write("machine.toml", "plugin = '" + trial.library() + "'\n[core]\nisa = 'rv32imc'\n");
    check_refused({"run", guest.elf(), "--machine", machine}, {"plugin"});
}
