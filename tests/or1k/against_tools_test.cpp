// The core and its C library beside independent implementations: QEMU, objdump and the host's library.
#include "or1k/programs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

#include <random>
#include <sstream>

namespace pzsim::test {
namespace {

void check_output(const std::string& expected, const std::string& program,
                  const std::vector<std::string>& settings = {}) {
    REQUIRE(expected.size() > 300);
    for (const Engine engine : {Engine::Reference, default_engine()}) {
        Or1kMachine machine{program, engine, settings};
        const Stop stop = machine.finish();
        CAPTURE(engine, stop.message);
        REQUIRE(stop.reason == StopReason::Exit);
        const auto equal_bytes = size_t(std::ranges::mismatch(machine.output, expected).in1 - machine.output.begin());
        CAPTURE(machine.output.substr(equal_bytes, 40), expected.substr(equal_bytes, 40));
        REQUIRE(equal_bytes == expected.size());
        REQUIRE(machine.output.size() == expected.size());
    }
}

// The text of each instruction of a listing, without spaces.
std::vector<std::string> instructions_in(const std::string& listing) {
    std::vector<std::string> instructions;
    std::istringstream lines{listing};
    for (std::string line; std::getline(lines, line);) {
        if (line.find("unknown") != std::string::npos) instructions.emplace_back("unknown");
        if (line.find("lf.") != std::string::npos)
            instructions.emplace_back("unknown"); // floating point
        else if (const size_t at = line.find("l."); at != std::string::npos && line.starts_with(' '))
            std::erase(instructions.emplace_back(line.substr(at)), ' ');
    }
    return instructions;
}

} // namespace

TEST_CASE("random OpenRISC programs end with the same registers and memory as under QEMU") {
    const ScratchFolder folder;
    for (uint64_t seed = 1; seed <= 80; ++seed) {
        CAPTURE(seed);
        const std::string program = assemble_or1k(folder, random_or1k_program(seed, Or1kHost::Linux));
        check_output(run_tool({"qemu-or1k", program}), program);
    }
}

TEST_CASE("SR's flags, and exceptions in and out of delay slots, are as on QEMU's virt board") {
    const ScratchFolder folder;
    for (uint64_t seed = 1; seed <= 3; ++seed) {
        CAPTURE(seed);
        const std::string program = assemble_or1k(folder, random_or1k_program(seed, Or1kHost::Board));
        // Within a longer block, QEMU 7.2 disagrees with its own single steps.
        check_output(run_tool({"timeout", "60", "qemu-system-or1k", "-M", "virt", "-singlestep", "-display", "none",
                               "-monitor", "none", "-serial", "stdio", "-kernel", program}),
                     program, virt_board);
    }
}

TEST_CASE("every OpenRISC opcode disassembles as objdump has it") {
    // objdump wants reserved bits to be 0, so each of the fields is often left so.
    std::mt19937 random{1};
    std::string source = ".globl _start\n_start:\n";
    for (uint32_t n = 0; n < 64 * 1024; ++n) {
        auto word = uint32_t(n << 26 | random() >> 6);
        for (const uint32_t field :
             {0x0260'0000U, 0x0180'0000U, 0x1e'0000U, 0x1'0000U, 0xf800U, 0x0430U, 0x0300U, 0xc0U, 0xfU})
            if (random() % 2 == 0) word &= ~field;
        source += fmt::format(".long {}\n", word);
    }
    for (const char* rare : {"l.msync", "l.psync", "l.csync", "l.trap 3"}) source += fmt::format("{}\n", rare);
    const ScratchFolder folder;
    const std::string program = assemble_or1k(folder, source);

    std::string listing;
    Firmware::open(program).disassemble(MachineConfig::open("sir10us"),
                                        [&](std::string_view line) { (listing += line) += '\n'; });
    run_tool({"or1k-elf-objcopy", "-Obinary", "-j.text", program, folder.path("code")});
    const std::vector<std::string> ours = instructions_in(listing);
    const std::vector<std::string> theirs =
        instructions_in(run_tool({"or1k-elf-objdump", "-Dz", "-bbinary", "-EB", "-mor1k", folder.path("code")}));
    REQUIRE(ours.size() == theirs.size());
    size_t compared = 0;
    for (size_t n = 0; n < ours.size(); ++n) {
        if (theirs[n] == "unknown" || theirs[n].starts_with("l.cust")) continue;
        ++compared;
        // Addresses that wrap around have 64 bits there.
        std::string expected = theirs[n];
        if (const size_t at = expected.find("0x"); at != std::string::npos)
            expected = fmt::format("{}0x{:x}", expected.substr(0, at),
                                   uint32_t(std::stoull(expected.substr(at), nullptr, 16)));
        if (ours[n] != expected) REQUIRE(ours[n] == expected);
    }
    CHECK(compared > 20'000);
}

TEST_CASE("OpenRISC's C library formats, parses, sorts and allocates as the host's does") {
    const ScratchFolder folder;
    const std::string source = source_path("tests/or1k/libc.c");
    run_tool({"cc", "-w", source, "-o", folder.path("host")});
    Or1kMachine machine{compile_or1k(folder, {source})};
    REQUIRE(machine.finish().reason == StopReason::Exit);
    std::istringstream ours{machine.output}, theirs{run_tool({folder.path("host")})};
    size_t lines = 0;
    for (std::string line, expected; std::getline(theirs, expected); ++lines) {
        std::getline(ours, line);
        if (line != expected) REQUIRE(line == expected);
    }
    CHECK(lines > 800);
}

} // namespace pzsim::test
