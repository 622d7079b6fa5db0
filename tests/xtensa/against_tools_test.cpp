// The core and its runtime beside independent implementations: QEMU, objdump and the host's arithmetic.
#include "support/catch.hpp"
#include "xtensa/programs.hpp"

#include <fmt/core.h>

#include <random>
#include <set>
#include <sstream>

namespace pzsim::test {
namespace {

void check_output(const std::string& expected, const std::string& program,
                  const std::vector<std::string>& settings = {}, std::string_view input = "",
                  const std::set<Engine>& engines = {Engine::Reference, default_engine()}) {
    REQUIRE(expected.size() > 1000);
    for (const Engine engine : engines) {
        const XtensaRun run{program, engine, settings, input};
        CAPTURE(engine, run.stop.message);
        REQUIRE(run.stop.reason == StopReason::Exit);
        const auto equal_bytes = size_t(std::ranges::mismatch(run.output, expected).in1 - run.output.begin());
        REQUIRE(equal_bytes == expected.size());
        REQUIRE(run.output.size() == expected.size());
    }
}

// The words of each line of a listing, by address. Numbers are in decimal, and "rsr.sar a2" is "rsr a2 sar".
using Listing = std::map<Address, std::vector<std::string>>;

void read_listing_line(std::string line, Listing& listing) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream stream{line};
    std::string address;
    std::string bytes;
    if (!(stream >> address >> bytes) || !address.ends_with(':') || address.size() > 9) return;
    std::vector<std::string>& words = listing[Address(std::stoul(address, nullptr, 16))];
    for (std::string word; stream >> word && (words.empty() || word[0] != '(');) {
        const bool is_number = word.find_first_of("-0123456789") == 0;
        words.push_back(is_number ? std::to_string(uint32_t(std::stoll(word, nullptr, 0))) : word);
    }
    if (!words.empty() && words[0].find("sr.") == 1) {
        words.push_back(words[0] == "wsr.intset" ? "interrupt" : words[0].substr(4));
        words[0].resize(3);
    }
}

// Bit patterns that favour the edges of both floating-point formats, as doubles and in their upper words as floats.
uint64_t edgy_bits(std::mt19937_64& random) {
    const uint64_t bits = random();
    const uint64_t fraction =
        std::array<uint64_t, 4>{bits, bits << random() % 64, 0, ~0ULL << random() % 40}[random() % 4];
    if (random() % 5 == 0) return uint64_t(int64_t(fraction) >> random() % 64);
    const unsigned width = random() % 2 == 0 ? 11 : 8;
    const uint64_t most = (1U << width) - 1;
    const uint64_t exponent = std::array<uint64_t, 6>{random() % 3,
                                                      most - random() % 3,
                                                      random() % most,
                                                      most / 2 - random() % 3,
                                                      most / 2 + random() % 56,
                                                      most / 2 - 120 - random() % 7}[random() % 6];
    return (random() % 2) << 63 | exponent << (63 - width) | fraction >> (width + 1);
}

} // namespace

TEST_CASE("random Xtensa programs end with the same registers and memory as under QEMU") {
    const ScratchFolder folder;
    for (uint64_t seed = 1; seed <= 120; ++seed) {
        CAPTURE(seed);
        const std::string program = assemble_xtensa(folder, random_xtensa_program(seed));
        // Within a longer block, QEMU 7.2 gets some shifts by 32 wrong, and disagrees with its own single steps.
        check_output(run_tool({"qemu-xtensa", "-cpu", "lx106", "-singlestep", program}), program);
    }
}

TEST_CASE("exceptions, interrupts and special registers behave as on QEMU's lx106 board") {
    const ScratchFolder folder;
    const std::string program =
        assemble_xtensa(folder, read_file(source_path("tests/xtensa/exceptions.s")), 0x6001'0000);
    check_output(run_tool({"timeout", "60", "qemu-system-xtensa", "-M", "sim", "-cpu", "lx106", "-semihosting",
                           "-display", "none", "-monitor", "none", "-device", "loader,cpu-num=0,file=" + program}),
                 program, {"ram.base=0x60000000"});
}

TEST_CASE("every opcode disassembles as objdump has it") {
    // Opcodes spread over all six fields, so each field is often 0, which many of them need.
    std::mt19937_64 random{1};
    std::string source = ".globl _start\n_start:\n";
    const auto add = [&](uint32_t word) {
        source += fmt::format(".byte {}, {}{}\n", word & 255, word >> 8 & 255,
                              (word & 8) == 0 ? fmt::format(", {}", word >> 16) : "");
    };
    for (uint32_t n = 0; n < 1U << 12; ++n) {
        for (const uint32_t fields : {n << 4, n << 12, n << 12 | 0x120, n << 12 | 0x100, n << 4 | 0xd}) add(fields);
        add(uint32_t(random() % 14 | (random() & 0xfffff0)));
    }
    for (uint32_t number = 0; number < 256; ++number)
        for (const uint32_t access : {0x030020, 0x130020, 0x610020}) add(access | number << 8);
    const ScratchFolder folder;
    const std::string program = assemble_xtensa(folder, source);

    Listing ours;
    Firmware::open(program).disassemble(MachineConfig::open("zone-xtensa", {"zone.enabled=false"}),
                                        [&](std::string_view line) { read_listing_line(std::string{line}, ours); });
    Listing theirs;
    run_tool({"xtensa-lx106-elf-objcopy", "-Obinary", "-j.text", program, folder.path("code")});
    std::istringstream lines{run_tool(
        {"xtensa-lx106-elf-objdump", "-Dz", "-bbinary", "-mxtensa", "--adjust-vma=0x400000", folder.path("code")})};
    for (std::string line; std::getline(lines, line);) read_listing_line(line, theirs);

    std::set<std::string> mnemonics;
    REQUIRE(ours.size() == theirs.size());
    for (auto& [address, words] : ours) {
        const std::vector<std::string>& expected = theirs.at(address);
        // objdump shows what it does not know as excw, and leaves out the operands of two instructions.
        const bool is_special = words[0].find("sr") == 1 && words[0].size() == 3 && words[0] != "ssr";
        if (expected[0] == "excw" && (words[0] == "(unknown)" || is_special)) continue;
        if (words[0] == "rer" || words[0] == "wer") words.resize(1);
        CAPTURE(address);
        if (words != expected) REQUIRE(words == expected);
        mnemonics.insert(words[0]);
    }
    CHECK(mnemonics.size() >= 120);
}

TEST_CASE("the runtime multiplies, divides and rounds as the host does") {
    const ScratchFolder folder;
    const std::string source = source_path("tests/xtensa/arithmetic.c");
    REQUIRE(run_pzsim({"cc", "--machine", "zone-xtensa", source, "-o", folder.path("guest")}).errors.empty());
    run_tool({"cc", source, "-o", folder.path("host")});

    std::mt19937_64 random{1};
    std::vector<uint64_t> operands(6000);
    for (size_t n = 0; n < operands.size(); ++n) {
        const bool nearly_cancels = n % 8 == 1;
        operands[n] = nearly_cancels ? operands[n - 1] ^ (random() % 4) << random() % 62 : edgy_bits(random);
    }
    const std::string_view input{reinterpret_cast<const char*>(operands.data()), 8 * operands.size()};
    check_output(run_program({folder.path("host")}, input).output, folder.path("guest"), {}, input, {default_engine()});
}

} // namespace pzsim::test
