// `pzsim cc` and the runtime, as a user meets them, on every core that has a compiler.
#include "support/catch.hpp"
#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

#include <fmt/format.h>

#include <regex>
#include <set>

namespace pzsim::test {
namespace {

using Words = std::vector<std::string>;

// The first preset of each core.
Words kit_presets() {
    std::map<std::string, std::string> by_core;
    for (const std::string& preset : MachineConfig::preset_names())
        by_core.emplace(MachineConfig::open(preset).core(), preset);
    Words presets;
    for (const auto& [core, preset] : by_core)
        if (std::string_view{PZSIM_GUEST_CORES}.find(core) != std::string_view::npos) presets.push_back(preset);
    return presets;
}

Words zone_presets() {
    Words presets = kit_presets();
    std::erase_if(presets, [](const std::string& preset) { return MachineConfig::open(preset).core() == "or1k"; });
    return presets;
}

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string guest(const std::string& name) {
    return source_path("tests/firmware/" + name);
}

struct Bench {
    explicit Bench(const std::string& preset, const Words& settings = {})
        : config(MachineConfig::open(preset, settings)), flags{"--machine", preset} {
        for (const std::string& setting : settings) flags = flags + Words{"--set", setting};
        UNSCOPED_INFO(fmt::format("{}", fmt::join(flags, " ")));
    }

    Finished try_build(const Words& arguments) const {
        return run_pzsim(Words{"cc", "-o", program} + flags + arguments);
    }
    const Bench& build(const Words& arguments) const {
        const Finished built = try_build(Words{"-Wall", "-Wextra"} + arguments);
        CAPTURE(built.errors);
        REQUIRE(built.errors.empty());
        REQUIRE(built.status == 0);
        return *this;
    }
    Finished run(const Words& arguments = {}, std::string_view input = "") const {
        return run_pzsim(
            Words{"run", program, "--quiet", "--max-cycles", "100000000"} + flags + Words{"--"} + arguments, input);
    }
    Machine run_to_end() const {
        Machine machine{config};
        machine.load(Firmware::open(program));
        machine.run(100'000'000);
        return machine;
    }
    // A source that is written once for each core, with the preprocessor.
    std::string assembly(const std::string& rv32, const std::string& xtensa, const std::string& or1k = "") const {
        return folder.write(
            "code.S",
            fmt::format("#ifdef __riscv\n{}\n#elif defined __XTENSA__\n{}\n#else\n{}\n#endif\n", rv32, xtensa, or1k));
    }

    ScratchFolder folder;
    std::string program = folder.path("my program; $(false).elf");
    MachineConfig config;
    Words flags;
};

void check_library(const Bench& bench, const Words& options = {}) {
    const Finished ran = bench.build(Words{guest("libc.c")} + options).run({"two words", ""}, "first\nsecond\n");
    CHECK(ran.output == "order 12, counter 8\n[two words]\n[]\n1.414 3.33333e+99 -3703703670369 5555555555555555\n"
                        "at exit\ndestructor\n");
    CHECK(ran.errors == "read first\nread second\n");
    CHECK(ran.status == 42);
}

} // namespace

TEST_CASE("every example builds and gives the right output") {
    // The numbers are from Python, and both powers take the same cycles.
    const std::map<std::string, std::string> outputs{
        {"hello", "Hello from the guest: 27 reaches 1 in 111 steps, which took \\d+ cycles.\n"},
        {"two-multipliers", "000000070909725d398ba9e7e409a638045576905eebf61f4de778045b9ca7ea843969f0\n"},
        {"zone-routine", "0{30}f3 in (\\d+) cycles\n7705a55515bf699e58d9106b3ae6c383 in \\1 cycles\n"}};
    // tests/attacks, tests/guarding, tests/or1k and tests/profile run these.
    const std::set<std::string> tested_elsewhere{"branch-timing",  "cache-timing", "cold-boot",
                                                 "hash-meanwhile", "plain.c",      "two-tasks"};
    const Bench bench{GENERATE(from_range(kit_presets()))};
    for (const auto& example : std::filesystem::directory_iterator{source_path("examples")}) {
        Words sources;
        for (const auto& file : std::filesystem::directory_iterator{example})
            if (file.path().extension() == ".c" && !tested_elsewhere.contains(file.path().filename()))
                sources.push_back(file.path());
        const bool is_project = exists(example.path() / "CMakeLists.txt"); // and has its own ctest
        if (sources.empty() || is_project || tested_elsewhere.contains(example.path().filename())) continue;
        if (bench.config.core() == "or1k" && example.path().filename() != "hello") continue;
        const Finished ran = bench.build(sources).run();
        CAPTURE(example.path(), ran.output);
        CHECK(ran.status == 0);
        CHECK(std::regex_match(ran.output, std::regex{outputs.at(example.path().filename())}));
    }
}

TEST_CASE("the C library works") {
    const Bench bench{GENERATE(from_range(kit_presets())), {"core.clock_hz=1000000"}};
    check_library(bench, {"-flto"});
    check_library(bench, {"-O0"});

    const Finished failed = bench.run();
    CHECK_THAT(failed.errors, contains("argc > 1"));
    CHECK(failed.status == 128 + 6);
}

TEST_CASE("programs follow the machine's core.isa and memory") {
    for (const std::string isa : {"rv32i", "RV32IM", "rv32ic", "rv32imc_zicsr_zifencei"}) {
        check_library(Bench{"zone",
                            {"core.isa=" + isa, "core.clock_hz=1000000", "zone.enabled=false", "ram.base=0x40000100",
                             "ram.size=2MiB"}});
    }
    // The C library has no build for this ISA, and the assembler must still know it.
    const Bench bench{"zone"};
    bench.build({"-march=rv32imc_zbb", bench.assembly(".globl main\nmain: clz a0, a0; tail exit", "")});
    CHECK(bench.run().status == 126);
}

TEST_CASE("PZ_LOCAL objects and nested zone calls lie in the scratchpad, or in RAM if there is none") {
    const std::string preset = GENERATE(from_range(kit_presets()));
    const auto check = [&](const Words& settings, const std::string& lowest, const std::string& highest) {
        const Bench bench{preset, settings};
        const Finished ran = bench.build({guest("zone_call.c"), "-DLOWEST=" + lowest, "-DHIGHEST=" + highest}).run();
        CAPTURE(ran.errors);
        CHECK(ran.status == 0);
    };
    check({"zone.enabled=false", "ram.base=0x40000000", "ram.size=1MiB"}, "0x40000000", "0x400fffff");
    if (std::ranges::count(zone_presets(), preset) == 0) return;
    check({"zone.scratchpad.base=0x50000000", "zone.scratchpad.size=1KiB"}, "0x50000000", "0x500003ff");
    check({"zone.scratchpad.base=0xc0000000", "zone.scratchpad.size=1000"}, "0xc0000000", "0xc00003e7");
}

TEST_CASE("too much for the scratchpad or for RAM is a clear error") {
    const Bench bench{GENERATE(from_range(zone_presets())), {"zone.scratchpad.size=1KiB", "ram.size=64KiB"}};
    const auto source = [&](const std::string& code) {
        return Words{bench.folder.write("big.c", "#include <pzsim/firmware.h>\n" + code)};
    };
    const auto array = [&](const std::string& declaration) {
        return source(declaration + "; int main(void) { return big[1]; }");
    };
    CHECK(bench.build(array("PZ_LOCAL volatile char big[1024] = {1, 2}")).run().status == 2);
    CHECK_THAT(bench.try_build(array("PZ_LOCAL volatile char big[1025]")).errors, contains("overflow the scratchpad"));
    CHECK_THAT(bench.try_build(array("volatile char big[65536]")).errors, contains("overflows RAM"));

    bench.build(source("PZ_LOCAL volatile char big[900];\n"
                       "void deep(void* p) { (void)p; volatile char bytes[400]; for (int n = 0; n < 400; ++n) "
                       "bytes[n] = big[0]; (void)bytes; }\n"
                       "int main(void) { pz_zone_call(deep, 0); return 0; }"));
    CHECK_THAT(bench.run().errors, contains("the stack ran into the PZ_LOCAL objects"));
}

TEST_CASE("pz_zone_call leaves no secret in a base register") {
    const Bench bench{GENERATE(from_range(kit_presets()))};
    // The run ends in a fault just after the call, which keeps the registers as they are.
    bench.build({bench.assembly(".globl main\nmain: la a0, soil; call pz_zone_call; li s1, 1; unimp\n"
                                "soil: .irp r, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n"
                                "li \\r, 29\n.endr\nret",
                                ".globl main\n.balign 4\nmain: movi a2, soil; call0 pz_zone_call; movi a13, 1; ill\n"
                                ".balign 4\nsoil: .irp r, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11\n"
                                "movi \\r, 29\n.endr\nssai 29; ret",
                                ".globl main\nmain: l.movhi r3, hi(soil); l.jal pz_zone_call; l.ori r3, r3, lo(soil)\n"
                                "l.ori r16, r0, 1; l.trap 0\n"
                                "soil: .irp n, 3, 4, 5, 6, 7, 8, 11, 12, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31\n"
                                "l.ori r\\n, r0, 29\n.endr\nl.mul r3, r4, r5; l.jr r9; l.add r3, r0, r4")});
    const Machine machine = bench.run_to_end();
    const std::string_view core = bench.config.core();
    CHECK(machine.read_register(core == "rv32" ? "s1" : core == "xtensa" ? "a13" : "r16") == 1);
    for (const std::string& name : machine.register_names())
        if (machine.read_register(name) == 29) FAIL_CHECK(name + " keeps the secret");
}

TEST_CASE("the operations on crypto_register agree with the host's 128-bit arithmetic") {
    __extension__ using Wide = unsigned __int128;
    const Wide a = Wide{0xfedcba9876543210} << 64 | 0x0123456789abcdef;
    const Wide b = Wide{0x40000000f0f0f0f0} << 64 | 0x00000000ffffffff;
    const Wide high = Wide{0x3fb72ea70d73da3f} << 64 | 0xbc048d16af37c047; // of a * b, from Python
    std::string expected;
    for (const Wide value : {a + b, b + b + 1, b - a, a - b - 1, a & b, a | b, a ^ b, ~a, a << 68, a >> 12,
                             Wide{0xcafe}, b, a * b, b, a, b, high << 1})
        expected += fmt::format("{:032x}\n", value);

    const Bench bench{GENERATE(from_range(zone_presets()))};
    for (const char* level : {"-O0", "-O2"})
        CHECK(bench.build({guest("crypto_register.c"), level}).run().output == expected + "1 0\n");
    const Machine machine = bench.run_to_end();
    for (const char* name : {"cr6", "cr7", "temp3", "crypto_hi", "crypto_lo", "predicate", "carry2", "sbox_in"})
        CHECK(machine.read_register(name) == 0);
}

TEST_CASE("a program may bring its own objects, start-up code and link script") {
    const Bench bench{GENERATE(from_range(kit_presets()))};
    const std::string start = bench.assembly(".globl _start\n_start: li a0, 7; li a7, 93; ecall",
                                             ".globl _start\n_start: movi a6, 7; movi a2, 118; syscall",
                                             ".globl _start\n_start: l.ori r3, r0, 7; l.nop 1");
    const std::string script = bench.folder.write("my script.ld", "SECTIONS { . = 0x20000; .text : { *(.text) } }");
    for (const Words& options : {Words{}, Words{"-nostdlib"}, Words{"-nostartfiles", "-Wl,-Ttext=0x20000"},
                                 Words{"-nostdlib", "-T", script}, Words{"-Wl,-T," + script}}) {
        CAPTURE(options);
        CHECK(bench.build(Words{start} + options).run().status == 7);
        const bool is_moved = options.size() > 1 || (!options.empty() && options[0] != "-nostdlib");
        CHECK((Firmware::open(bench.program).symbol("_start").address == 0x20000) == is_moved);
    }

    const std::string main = bench.folder.write("my main.c", "volatile int data = 9; int main(void) { return data; }");
    // On Xtensa, Debian's script has no place for the literals of its own library.
    if (bench.config.core() == "rv32") CHECK(bench.build({main, "-T", "picolibc.ld"}).run().status == 9);
    const std::string cpp =
        "#include <pzsim/zone.h>\nstruct A { volatile int n; A() { n = 9; } } a; int main() { return a.n; }";
    // Debian's compiler for OpenRISC has no C++.
    if (bench.config.core() != "or1k")
        CHECK(bench.build({bench.folder.write("main.cpp", cpp), "-fno-exceptions"}).run().status == 9);
    bench.build({"-c", main});
    std::filesystem::rename(bench.program, bench.folder.path("main.o"));
    CHECK(bench.build({bench.folder.path("main.o")}).run().status == 9);
}

TEST_CASE("an install can be moved, and says what it lacks") {
    const ScratchFolder folder;
    run_tool({PZSIM_CMAKE, "--install", PZSIM_BUILD_DIR, "--prefix", folder.path("first")});
    std::filesystem::rename(folder.path("first"), folder.path("new {place}, too"));
    const std::string pzsim = folder.path("new {place}, too/bin/pzsim");
    const Words build{pzsim, "cc", source_path("examples/zone-routine/power.c"), "-o", folder.path("out.elf")};
    const auto check_refusal = [](const Words& command, const std::string& message) {
        const Finished refused = run_program(command);
        CHECK(refused.status == 125);
        CHECK_THAT(refused.errors, contains(message));
    };
    for (const std::string& preset : zone_presets()) {
        run_tool(build + Words{"--machine", preset});
        CHECK_THAT(run_tool({pzsim, "run", folder.path("out.elf")}), contains("f3 in"));
    }
    check_refusal({pzsim, "cc"}, "give the sources");
    check_refusal(build + Words{"-march=rv64gc"}, "no libraries for 'rv64gc'");
    check_refusal(Words{"env", "PATH=" + folder.path("nothing")} + build, "install the packages gcc-riscv64");
    std::filesystem::remove_all(folder.path("new {place}, too/share"));
    check_refusal(build, "there is no firmware kit for rv32");
}

} // namespace pzsim::test
