// What run, machines and disasm print and return. Expected cycles come from the documented timing of `zone`.
#include "cli/guests.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>

namespace pzsim::test {
namespace {

nlohmann::json run_json(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"run", "--json", "-"});
    return nlohmann::json::parse(run_pzsim(arguments).output);
}

} // namespace

TEST_CASE("the guest has stdout and the exit status, and the summary goes to stderr") {
    const Guest guest = hello();
    const Finished finished = run_pzsim({"run", guest.elf()});
    CHECK(finished.status == 7);
    CHECK(finished.output == "hello\n");
    CHECK_THAT(finished.errors, contains("exit with status 7 on zone") && contains("instructions"));
    CHECK(run_pzsim({"run", guest.elf(), "--quiet"}).errors.empty());
}

TEST_CASE("a status that a shell would read as success becomes 255") {
    const Guest guest = Guest::assembly("li a0, 512" + exit_with_a0);
    CHECK(run_pzsim({"run", guest.elf()}).status == 255);
    CHECK(run_json({guest.elf()})["exit"]["status"] == 512);
}

TEST_CASE("C built with stock picolibc needs no flag") {
    const ScratchFolder folder;
    const std::string source = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 6 * 7); return 5; }\n";
    run_tool({"riscv64-unknown-elf-gcc", "-march=rv32imc", "-mabi=ilp32", "--specs=picolibc.specs", "--oslib=semihost",
              "--crt0=hosted", folder.write("main.c", source), "-o", folder.path("main.elf")});
    const Finished finished = run_pzsim({"run", folder.path("main.elf")});
    CHECK(finished.output == "42\n");
    CHECK(finished.status == 5);
}

TEST_CASE("the JSON has the counts and all that is needed to repeat the run") {
    const Guest guest = hello();
    const std::string engine = GENERATE("reference", "REFERENCE");
    const auto json = run_json({guest.elf(), "--engine", engine, "--set", "ram.size=1 MiB", "--", "one", "--two"});
    CHECK(json["machine"] == "zone");
    CHECK(json["engine"] == "reference");
    CHECK(json["exit"]["reason"] == "exit");
    CHECK(json["exit"]["status"] == 7);
    CHECK(json["instructions"] == 9);
    CHECK(json["cycles"] == 9 + 4); // the last instruction leaves the fifth stage
    CHECK(json["stalls"]["fill"] == 4);
    CHECK(json["arguments"] == nlohmann::json::array({"one", "--two"}));
    CHECK(json["settings"]["ram.size"] == 1 << 20);

    CHECK(run_pzsim({"run", guest.elf(), "--json", guest.path("out.json")}).output == "hello\n");
    CHECK(nlohmann::json::parse(read_file(guest.path("out.json")))["cycles"] == 13);
}

TEST_CASE("a run that does not exit still gives its summary and its JSON") {
    const auto check_end = [](const std::string& code, const std::string& reason, int status, const std::string& why) {
        const Guest guest = Guest::assembly(code);
        const Finished finished = run_pzsim({"run", guest.elf(), "--max-cycles", "1_000", "--json", "-"});
        const auto json = nlohmann::json::parse(finished.output);
        CHECK(finished.status == status);
        CHECK_THAT(finished.errors, contains(why) && contains("instructions"));
        CHECK(json["exit"]["reason"] == reason);
        CHECK(json["exit"]["status"] == status);
        CHECK((json["cycles"] == 1000) == (status == 124));
    };
    check_end("addi a0, a0, 1; j _start", "max-cycles", 124, "raise --max-cycles");
    check_end("lw a0, 16(zero)", "fault", 126, "a load from 0x00000010");
    check_end("j _start", "stuck", 126, "jumps to itself");
    check_end("wfi", "stuck", 126, "waits for an interrupt");
    check_end("la t0, 1f; csrw mtvec, t0; .balign 4; 1: unimp", "stuck", 126, "first instruction traps");
}

TEST_CASE("a fault is reported with its instruction, source line, backtrace and registers") {
    const Guest guest = Guest::assembly("// flags: -g\njal inner\ninner: li s5, 0x77\nlw a0, 16(zero)");
    const Finished finished = run_pzsim({"run", guest.elf(), "--json", "-"});
    CHECK_THAT(finished.errors, contains("in inner (" + guest.path("guest.S") + ":6): a load from 0x00000010") &&
                                    contains("a0, 16(zero)") && contains("in _start") && contains("s5   0x00000077"));
    CHECK(nlohmann::json::parse(finished.output)["exit"]["backtrace"][1]["line"] == 4);
}

TEST_CASE("years of waiting for the timer take no time") {
    const std::string wait = GENERATE("wfi", "nop");
    const Guest guest = Guest::assembly("la t0, 2f; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8\n"
                                        "li t0, 0x02004000; sw zero, 0(t0); li t1, 1 << 20; sw t1, 4(t0)\n" +
                                        wait + "\n1: j 1b\n.balign 4\n2:\nhandler: nop");
    CHECK(run_json({guest.elf(), "--stop-at", "handler"})["cycles"] == 5 * (uint64_t{1} << 52));
}

TEST_CASE("Ctrl-C gives the summary and the JSON, whether the guest computes or waits for input") {
    const std::string code = GENERATE("addi a1, a1, 1; j 1b", "li a0, 0; mv a1, sp; li a2, 1; li a7, 63; ecall; j 1b");
    const Guest guest = Guest::assembly("li a0, 1; mv a1, sp; li a2, 1; li a7, 64; ecall\n1: " + code);
    // The guest's first byte shows that it runs. Its input is a pipe that stays open and empty.
    const std::string script = R"(cd "$1"; mkfifo in out; (head -c 1 out >/dev/null; kill -INT $$) &
                                  exec env --default-signal "$0" run guest.elf --json result <>in 1<>out)";
    const Finished finished = run_program({"sh", "-c", script, PZSIM_PROGRAM, guest.path("")});
    CHECK(finished.status == 130);
    CHECK_THAT(finished.errors, contains("interrupted with status 130") && contains("instructions"));
    CHECK(nlohmann::json::parse(read_file(guest.path("result")))["exit"]["reason"] == "interrupted");
}

TEST_CASE("cc builds for the extensions that the machine has, and --dir gives the guest files") {
    const Guest guest{"main.c",
                      "#include <stdio.h>\nint main(void) { FILE* f = fopen(\"in\", \"r\"); return f ? getc(f) : 1; }"};
    guest.write("in", "A");
    CHECK(run_pzsim({"run", guest.elf(), "--dir", guest.path("")}).status == 'A');
    CHECK_THAT(run_pzsim({"run", guest.elf()}).errors, contains("--dir"));

    const std::string isa = "core.isa=RV32IMACB_Zicsr_Zkn_Zicond";
    const std::string source =
        guest.write("count.c", "volatile int x = 0xf3; int main(void) { return __builtin_popcount(x); }");
    REQUIRE(run_pzsim({"cc", "--set", isa, source, "-o", guest.elf()}).errors.empty());
    CHECK(run_pzsim({"run", "--set", isa, guest.elf()}).status == 6);
    CHECK_THAT(run_pzsim({"run", guest.elf()}).errors, contains("lacks the extension zb"));
}

TEST_CASE("measuring counts outermost calls, through recursion and tail calls, and changes no count") {
    const Guest guest = Guest::assembly(R"(
        li s0, 100
1:      li a0, 3
        jal down
        jal first
        addi s0, s0, -1
        bnez s0, 1b)" + exit_with_a0 + R"(
down:   beqz a0, 1f
        addi sp, sp, -16
        sw ra, 0(sp)
        addi a0, a0, -1
        jal down
        lw ra, 0(sp)
        addi sp, sp, 16
1:      ret
first:  nop
        j second
second: nop
        ret
unused: ret)");
    const auto json = run_json({guest.elf(), "--measure", "down", "--measure", "first", "--measure", "second"});
    const auto check_region = [&](const char* name, int instructions, int stalls) {
        CHECK(json["regions"][name] == nlohmann::json{{"calls", 100},
                                                      {"cycles", 100 * (instructions + stalls)},
                                                      {"instructions", 100 * instructions}});
    };
    // A region has the bubble behind its call and not those behind its return.
    check_region("down", 3 * 8 + 2, 4 * 1 + 2 + 3 * 2);
    check_region("first", 4, 1 + 1);
    check_region("second", 2, 1);
    CHECK(json["cycles"] == run_json({guest.elf()})["cycles"]);

    const Finished uncalled = run_pzsim({"run", guest.elf(), "--measure", "unused"});
    CHECK(uncalled.status == 125);
    CHECK_THAT(uncalled.errors, contains("never called"));
}

TEST_CASE("a printed preset is a machine file, also when Windows has saved it") {
    const Guest guest = hello();
    CHECK_THAT(run_pzsim({"machines"}).output, contains("zone ") && contains("protected zone"));
    const std::string clean = run_pzsim({"machines", "Zone"}).output;
    std::string crlf;
    for (const char letter : clean) crlf += letter == '\n' ? "\r\n" : std::string{letter};

    const auto expected = run_json({guest.elf()});
    for (const std::string& text : {clean, crlf, "\xef\xbb\xbf" + clean, "\xef\xbb\xbf" + crlf})
        CHECK(run_json({guest.elf(), "--machine", guest.write("my.toml", text)}) == expected);
}

TEST_CASE("disasm shows labels, both lengths and the zone's instructions") {
    const Guest guest = Guest::assembly("c.li a0, 3\nnext: lw a1, -4(a0)\n.word 0x0c20a18b");
    const Finished finished = run_pzsim({"disasm", guest.elf()});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.output,
               contains("80000002 <next>:") && contains("c.li") && contains("a1, -4(a0)") && contains("cr_xor"));
}

} // namespace pzsim::test
