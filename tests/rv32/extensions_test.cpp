#include "support/catch.hpp"
#include "support/guest.hpp"

#include <fmt/core.h>
#include <pzsim/pzsim.hpp>

#include <random>
#include <sstream>

namespace pzsim::test {
namespace {

// Each instruction takes a1 and a2 to a0. An atomic one finds a1 at (a3).
std::vector<std::string> instructions_of(const std::string& mnemonics, const std::vector<std::string>& operands) {
    std::vector<std::string> result;
    std::istringstream words{mnemonics};
    for (std::string word; words >> word;)
        for (const std::string& rest : operands) result.push_back(fmt::format("{} a0, {}", word, rest));
    return result;
}

std::string operand_pairs() {
    const std::array<uint32_t, 9> edges{0, 1, 31, 32, 0x8000'0000, 0x7fff'ffff, 0xffff'ffff, 0x0403'0100, 0x00ff'8080};
    std::string text;
    for (const uint32_t a : edges)
        for (const uint32_t b : edges) text += fmt::format(".word {}, {}\n", a, b);
    std::mt19937 random{1};
    // Every byte goes through the s-boxes.
    for (uint32_t n = 0; n < 256; ++n) {
        const uint32_t first = random();
        text += fmt::format(".word {}, {}\n", first, uint32_t(random() << 8 | n));
    }
    return text;
}

// Prints a0 and the word at (a3) after the instruction, for each pair.
std::string loop_over_pairs(const std::string& instruction) {
    return fmt::format(R"(la s0, pairs; la s1, results; la s2, pairs_end
1:      lw a1, 0(s0); lw a2, 4(s0); addi a3, s1, 4; sw a1, 0(a3)
        {}
        sw a0, 0(s1); addi s0, s0, 8; addi s1, s1, 8; bne s0, s2, 1b
        li a0, 1; la a1, results; sub a2, s1, a1; li a7, 64; ecall
)",
                       instruction);
}

} // namespace

TEST_CASE("the instructions of each extension compute what they do under QEMU", "[rv32]") {
    const std::vector<std::string> one{"a1"};
    const std::vector<std::string> two{"a1, a2"};
    const std::vector<std::string> shifts{"a1, 0", "a1, 13", "a1, 31"};
    const std::vector<std::string> bytes{"a1, a2, 0", "a1, a2, 1", "a1, a2, 2", "a1, a2, 3"};
    const auto [extension, instructions] = GENERATE_REF(table<std::string, std::vector<std::string>>({
        {"a", instructions_of("amoswap.w amoadd.w amoxor.w amoand.w amoor.w amomin.w amomax.w amominu.w amomaxu.w",
                              {"a2, (a3)"})},
        {"zba", instructions_of("sh1add sh2add sh3add", two)},
        {"zbb", instructions_of("clz ctz cpop sext.b sext.h zext.h orc.b rev8", one)},
        {"zbb", instructions_of("min minu max maxu andn orn xnor rol ror", two)},
        {"zbs", instructions_of("bclr bset binv bext", two)},
        {"zbs", instructions_of("bclri bseti binvi bexti", shifts)},
        {"zbc", instructions_of("clmul clmulh clmulr", two)},
        {"zbkb", instructions_of("brev8 zip unzip rev8", one)},
        {"zbkb", instructions_of("pack packh andn rol", two)},
        {"zbkb", instructions_of("rori", shifts)},
        {"zbkc", instructions_of("clmul clmulh", two)},
        {"zbkx", instructions_of("xperm4 xperm8", two)},
        {"zkne", instructions_of("aes32esi aes32esmi", bytes)},
        {"zknd", instructions_of("aes32dsi aes32dsmi", bytes)},
        {"zknh", instructions_of("sha256sum0 sha256sum1 sha256sig0 sha256sig1", one)},
        {"zknh", instructions_of("sha512sum0r sha512sum1r sha512sig0l sha512sig0h sha512sig1l sha512sig1h", two)},
    }));
    const std::string isa = "rv32i_" + extension;
    std::string source =
        "// flags: -march=" + isa +
        "\n// ld: SECTIONS { . = 0x10000; .text : { *(.text) } . = ALIGN(4096); .data : { *(.data) } }\n";
    for (const std::string& instruction : instructions) source += loop_over_pairs(instruction);
    const Guest guest = Guest::assembly(source + "li a0, 0; li a7, 93; ecall\n.data\npairs:\n" + operand_pairs() +
                                        "pairs_end:\nresults: .skip pairs_end - pairs");
    const std::string expected = run_tool({"qemu-riscv32", "-cpu", "rv32,zkn=true", guest.elf()});
    const size_t size = expected.size() / instructions.size();
    REQUIRE(size > 2000);

    for (const Engine engine : {Engine::Reference, default_engine()}) {
        std::string output;
        Machine machine{MachineConfig::open("zone", {"core.isa=" + isa}), engine};
        machine.set_console({.output = [&](std::string_view text) { output += text; }});
        machine.load(Firmware::open(guest.elf()));
        REQUIRE(machine.run().message.empty());
        for (size_t n = 0; n < instructions.size(); ++n) {
            CAPTURE(instructions[n], engine);
            CHECK(output.compare(n * size, size, expected, n * size, size) == 0);
        }
    }
}

TEST_CASE("an ISA string may be typed in any usual way", "[rv32]") {
    const auto plain = [](const std::string& isa) { return MachineConfig::open("zone", {"core.isa=" + isa}).isa(); };
    CHECK(plain("RV32IMC_Zicsr_Zifencei") == "rv32imc");
    CHECK(plain("rv32i2p1_m2p0_a2p1_c2p0_zicsr2p0_zmmul1p0_zbb1p0") == "rv32imac_zbb");
    CHECK(plain("rv32icmzbs_zba") == "rv32imc_zba_zbs");
    CHECK(plain("rv32imcb_zkn") == "rv32imc_zba_zbb_zbkb_zbkc_zbkx_zbs_zknd_zkne_zknh");
    CHECK_THROWS_WITH(plain("rv32gc"), contains("floating point"));
    CHECK_THROWS_WITH(plain("rv32imc_zbbb"), contains("no extension 'zbbb'") && contains("_zbb "));
    CHECK_THROWS_WITH(plain("rv32"), contains("rv32i"));
}

} // namespace pzsim::test
