// Firmware as people bring it: other file formats, and programs for a chip that pzsim does not know.
#include "cli/guests.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>

#include <regex>

namespace pzsim::test {
namespace {

std::string converted(const Guest& guest, const std::string& format) {
    run_tool({"riscv64-unknown-elf-objcopy", "-O", format, guest.elf(), guest.path(format)});
    return guest.path(format);
}

} // namespace

TEST_CASE("a raw binary and Intel HEX run as their ELF file does") {
    const Guest guest = hello();
    const auto check_runs = [](const std::vector<std::string>& arguments) {
        const Finished finished = run_pzsim(arguments);
        CAPTURE(finished.errors);
        CHECK(finished.output == "hello\n");
        CHECK(finished.status == 7);
    };
    const std::string raw = converted(guest, "binary");
    check_runs({"run", raw, "--load-address", "0x8000_0000"});
    check_runs({"run", guest.write("padded", "\xff\xff\xff\xff" + read_file(raw)), "--load-address", "0x20000000",
                "--entry", "0x20000004"});
    CHECK_THAT(run_pzsim({"disasm", raw, "--load-address", "0x1000"}).output, contains("1000:") && contains("ecall"));

    const std::string hex = read_file(converted(guest, "ihex"));
    std::string lower = std::regex_replace(hex, std::regex{"\r"}, "");
    for (char& letter : lower) letter = char(std::tolower(letter));
    for (const std::string& text : {hex, lower, std::regex_replace(hex, std::regex{"\n"}, ""),
                                    "\xef\xbb\xbf\n" + hex + "\r\n\x1a", lower.substr(0, lower.size() - 1)})
        check_runs({"run", guest.write("text.hex", text)});
}

TEST_CASE("a flat file that is damaged, or placed wrongly, is refused") {
    const Guest guest = hello();
    const auto check_hex = [&](const std::string& text, const std::string& phrase) {
        check_refused({"run", guest.write("bad.hex", text)}, {"bad.hex:" + phrase, "objcopy"});
    };
    const std::string data = ":020000000100FD\n";
    const std::string end = ":00000001FF\n";
    check_hex(data, "1: the file is cut short");
    check_hex(data + ":0200020001", "2: this is not a whole");
    check_hex(":020000000100FE\n" + end, "1: the checksum");
    check_hex(data + data + end, "2: the data at 0x00000000 overlaps");
    check_hex(data + end + data, "3: a record follows");
    check_hex(":00000006FA\n", "1: Intel HEX has no record");
    check_hex(end, "1: the file has no data");

    const std::string raw = converted(guest, "binary");
    check_refused({"run", raw}, {raw, "--load-address"});
    check_refused({"run", raw, "--load-address", "0xfffffff0"}, {raw, "past 4 GiB"});
    check_refused({"run", raw, "--load-address", "8000000g"}, {"--load-address", "0x80000000"});
    check_refused({"run", raw, "--load-address", "0x80000000", "--stop-at", "main"}, {raw, "no symbols"});
    check_refused({"run", guest.elf(), "--load-address", "0"}, {"leave out --load-address"});
    check_refused({"run", converted(guest, "ihex"), "--load-address", "0"}, {"leave out --load-address"});
}

TEST_CASE("a stripped file still exits through HTIF, and a signature has one word a line") {
    const Guest guest = Guest::assembly(R"(
        li a0, 0xabc; sw a0, begin_signature + 4, t0
        li a0, 5 << 1 | 1; sw a0, tohost, t0
1:      j 1b
        .section .tohost, "aw"
tohost: .dword 0
        .data
begin_signature: .word 0xdeadbeef, 0
end_signature: .word 1)");
    CHECK(run_pzsim({"run", guest.elf(), "--signature", guest.path("signature")}).status == 5);
    CHECK(read_file(guest.path("signature")) == "deadbeef\n00000abc\n");
    run_tool({"riscv64-unknown-elf-strip", guest.elf()});
    CHECK(run_pzsim({"run", guest.elf()}).status == 5);
}

TEST_CASE("the errors lead from a vendor's firmware to a machine that runs it") {
    const Guest guest = Guest::assembly(R"(
// flags: -march=rv32imac_zbb
// ld: SECTIONS { .text 0x08000000 : { *(.text) } .data 0x60000000 : AT(0x08001000) { *(.data) } }
        li sp, 0x60008000
        jal set_up_clock
main_loop:
        j main_loop
set_up_clock:
        addi sp, sp, -16
        sw ra, 0(sp)
        lw a2, setting
        cpop a2, a2
        li a0, 0x40021000
1:      lw a1, 8(a0)
        div a2, a1, a1
        beqz a1, 1b
        addi sp, sp, 16
        ret
        .data
setting: .word 1)");
    check_refused({"run", guest.elf()}, {"0x08000000", "pzsim machines --from"});
    const Finished draft = run_pzsim({"machines", "--from", guest.elf()});
    CHECK_THAT(draft.output, contains("rv32imac_zbb") && contains("it reads 0x40021008") &&
                                 contains("[ram]\nbase = 0x60000000\nsize = \"32KiB\""));

    std::vector<std::string> command{"run", guest.elf(), "--machine", guest.write("chip.toml", draft.output)};
    CHECK_THAT(run_pzsim(command).errors, contains("polls 0x40021008") && contains("stub.page_40021000.value"));
    command.insert(command.end(), {"--set", "stub.page_40021000.value=2"});
    CHECK_THAT(run_pzsim(command).errors, contains("in main_loop") && contains("--stop-at"));
    command.insert(command.end(), {"--stop-at", "main_loop", "--json", "-"});
    const Finished finished = run_pzsim(command);
    CHECK(finished.status == 0);
    CHECK(nlohmann::json::parse(finished.output)["exit"]["reason"] == "stop-at");
    CHECK(nlohmann::json::parse(finished.output)["peak_stack"] == 16);
    CHECK_THAT(finished.errors, contains("peak stack"));
}

} // namespace pzsim::test
