// Bad input gets status 125 before anything runs, and a message with the file, the cause and the cure.
#include "cli/guests.hpp"
#include "support/catch.hpp"

namespace pzsim::test {

TEST_CASE("a file that is not firmware is refused") {
    const std::string command = GENERATE("run", "disasm");
    const Guest guest = hello();
    const auto check_file = [&](const std::string& path, const std::string& cause, const std::string& cure) {
        check_refused({command, path}, {path, cause, cure});
    };
    check_file(guest.path("missing.elf"), "No such file", "give the path");
    check_file(guest.write("empty.elf", ""), "empty", "give the path");
    check_file(guest.path(""), "folder", "give the path");
    check_file(guest.write("main.c", "int main(void) { return 0; }\n"), "not an ELF file", "pzsim cc");

    const std::string whole = read_file(guest.elf());
    for (const size_t size : {size_t{4}, size_t{30}, size_t{60}, whole.size() / 2, whole.size() - 1})
        check_file(guest.write("cut.elf", whole.substr(0, size)), "cut short", "again");

    run_tool({"riscv64-unknown-elf-gcc", "-nostdlib", guest.path("guest.S"), "-o", guest.path("wide.elf")});
    check_file(guest.path("wide.elf"), "RV64", "-march=rv32imc");
    std::string foreign = read_file(guest.path("wide.elf"));
    foreign[18] = 62; // e_machine
    check_file(guest.write("host.elf", foreign), "x86-64", "pzsim cc");
    run_tool({"riscv64-unknown-elf-as", "-march=rv32i", "/dev/null", "-o", guest.path("part.o")});
    check_file(guest.path("part.o"), "object file", "link it");
}

TEST_CASE("a segment outside memory is refused with settings that make room for it") {
    const Guest far = Guest::assembly("// ld: SECTIONS { .text 0x60000000 : { *(.text) } }\nli a0, 3" + exit_with_a0);
    check_refused({"run", far.elf()}, {far.elf(), "0x60000000", "--set memory.extra.base=0x60000000"});
    CHECK(run_pzsim({"run", far.elf(), "--set", "memory.extra.base=0x60000000", "--set", "memory.extra.size=1KiB"})
              .status == 3);

    const Guest large = Guest::assembly("li a0, 3" + exit_with_a0 + ".org 0x2000");
    check_refused({"run", large.elf(), "--set", "ram.size=4KiB"}, {"4096 bytes past the end", "--set ram.size=8KiB"});
    CHECK(run_pzsim({"run", large.elf(), "--set", "ram.size=8KiB"}).status == 3);
}

TEST_CASE("a mistyped name is refused with the nearest one") {
    const Guest guest = hello();
    check_refused({"rnu", guest.elf()}, {"no command 'rnu'", "'run'"});
    check_refused({"machines", "zonr"}, {"no preset 'zonr'", "did you mean 'zone'?"});
    for (const std::string command : {"run", "disasm"}) {
        check_refused({command, guest.elf(), "--machine", "zonr"}, {"no preset 'zonr'", "did you mean 'zone'?"});
        check_refused({command, guest.elf(), "--set", "ram.sise=1MiB"}, {"no setting ram.sise", "'ram.size'"});
    }
    for (const std::string flag : {"--measure", "--stop-at"})
        check_refused({"run", guest.elf(), flag, "_stat"}, {guest.elf(), "no symbol '_stat'", "'_start'"});
    check_refused({"run", guest.elf(), "--signature", guest.path("out")}, {guest.elf(), "begin_signature"});
}

TEST_CASE("a wrong flag or value is refused") {
    const Guest guest = hello();
    check_refused({}, {"give a command"});
    check_refused({"run"}, {"firmware is required", "pzsim run --help"});
    check_refused({"run", guest.elf(), "--fast"}, {"--fast", "pzsim run --help"});
    check_refused({"run", guest.elf(), "--engine", "qemu"}, {"qemu", "jit,reference"});
    for (const std::string count : {"-1", "1e6", "many", "99999999999999999999"})
        check_refused({"run", guest.elf(), "--max-cycles", count}, {"--max-cycles", "whole number"});
    for (const std::string address : {"80000004", "8000000c"})
        check_refused({"run", guest.elf(), "--stop-at", address}, {"give 0x" + address});
    check_refused({"run", guest.elf(), "--set", "ram.size"}, {"KEY=VALUE"});
    check_refused({"run", guest.elf(), "--set", "ram.size=-4"}, {"ram.size", "from 1 to"});
    check_refused({"run", guest.elf(), "--set", "zone.enabled=maybe"}, {"zone.enabled", "true or false"});
    check_refused({"run", guest.elf(), "--set", "core.isa=rv32imfd"}, {"core.isa", "rv32imfd"});
    check_refused({"run", guest.elf(), "--set", "ram.base=0x10000000"}, {"overlaps", "move one"});
    check_refused({"run", guest.elf(), "--set", "stub.uart.base=0x10013000"}, {"stub.uart", "overlaps memory.flash"});
    check_refused({"run", guest.elf(), "--dir", guest.path("absent")}, {"absent", "--dir"});
    check_refused({"run", guest.elf(), "--dir", guest.elf()}, {"not a folder", "--dir"});
    check_refused({"machines", "zone", "--from", guest.elf()}, {"--from", "excludes"});
    check_refused({"machines", "--from", guest.path("guest.S")}, {"guest.S", "not an ELF file"});
}

TEST_CASE("a broken machine file is refused with its line") {
    const Guest guest = hello();
    const auto check_text = [&](const std::string& text, const std::string& place, const std::string& cause) {
        check_refused({"run", guest.elf(), "--machine", guest.write("my.toml", text)}, {"my.toml" + place, cause});
    };
    const std::string core = "[core]\nisa = \"rv32imc\"\n";
    check_text(core + "[ram\n", ":3:", "TOML");
    check_text(core + "clock = 5\n", ":3:", "no setting core.clock");
    check_text(core + "[ram]\nsize = \"lots\"\n", ":4:", "whole number");
    check_text(core + "[ram]\nsize = 1.5\n", ":4:", "whole number");
    check_text(core + "[memory.rom]\nbase = 0\n", ":", "memory.rom.size is missing");
    check_text("format = 99\n" + core, ":1:", "newer pzsim");
    check_text("name = \"mine\"\n", ":", "core.isa is missing");
    check_text("", ":", "empty");
    check_text(core + std::string(70'000, '#'), ":", "limit of 64 KiB");
    check_refused({"run", guest.elf(), "--machine", guest.path("absent.toml")}, {"absent.toml", "No such file"});
}

TEST_CASE("an output path that can't be written is refused before the run") {
    const Guest guest = hello();
    const std::string flag = GENERATE("--json", "--signature");
    check_refused({"run", guest.elf(), flag, guest.path("absent/out")}, {"absent/out", "can't write", "folder"});
    check_refused({"run", guest.elf(), flag, guest.path("")}, {"can't write"});
    check_refused({"run", guest.elf(), flag, guest.elf()}, {"would replace the firmware"});
    check_refused({"run", guest.elf(), flag, "--quiet"}, {flag, "give it a file"});
    const std::string machine = guest.write("my.toml", run_pzsim({"machines", "zone"}).output);
    check_refused({"run", guest.elf(), "--machine", machine, flag, machine}, {"would replace the machine file"});
    check_refused({"run", guest.elf(), flag, guest.path("out"), "--save-checkpoint", guest.path("./out")},
                  {flag, "both name"});
}

TEST_CASE("only a new checkpoint may replace the one that a run goes on from") {
    const Guest guest = hello();
    const std::string saved = guest.path("saved");
    CHECK(run_pzsim({"run", guest.elf(), "--max-cycles", "1", "--save-checkpoint", saved}).status == 124);
    check_refused({"run", guest.elf(), "--restore", saved, "--json", saved}, {"would replace the checkpoint"});
    CHECK(run_pzsim({"run", guest.elf(), "--max-cycles", "1", "--restore", saved, "--save-checkpoint", saved}).status ==
          124);
}

} // namespace pzsim::test
