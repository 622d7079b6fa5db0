#include "or1k/programs.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

namespace pzsim::test {
namespace {

constexpr unsigned data_bytes = 256;
// r1 points at the middle of the data, r2 counts rounds, r30 gathers the flags, and r31 is for the handlers.
constexpr unsigned first_free = 3, free_count = 27;

class Generator {
public:
    Generator(uint64_t seed, Or1kHost host) : random_(seed), is_on_board_(host == Or1kHost::Board) {}

    std::string program() {
        // Each handler notes what the exception saved, and goes on after the instruction or its delay slot.
        for (const int vector : {0x700, 0xc00, 0xe00})
            if (is_on_board_) add(fmt::format(".org {}\nl.j handler; l.xori r30, r30, {}", vector, vector));
        add("handler: l.mfspr r31, r0, 64; l.andi r31, r31, 0xe07; l.xor r30, r30, r31; l.rori r30, r30, 5\n"
            "l.mfspr r31, r0, 32; l.xor r30, r30, r31; l.rori r30, r30, 5\n"
            "l.mfspr r31, r0, 17; l.andi r31, r31, 0x2007; l.xor r30, r30, r31; l.mtspr r0, r29, 32; l.rfe");
        add("leaf: l.jr r9; l.addi r3, r3, 1");
        add(fmt::format(".org 0x2000\n.globl _start\n_start: li r1, data + {}; li r2, 100; li r30, 0", data_bytes / 2));
        for (unsigned n = first_free; n < first_free + free_count; ++n) add(fmt::format("li r{}, {}", n, edgy()));
        add("l.sfeq r0, r0; l.add r31, r0, r0; l.macrc r31\nround:");
        for (int piece = 0; piece < (is_on_board_ ? 1500 : 120); ++piece) add_piece();
        add("l.addi r2, r2, -1; l.sfne r2, r0; l.bf round; l.nop");
        for (unsigned n = 2; n <= 30; ++n) add(fmt::format("l.sw {}(r1), r{}", data_bytes / 2 + 4 * n, n));
        add(fmt::format("li r4, data; li r5, {}", data_bytes + 128));
        add(is_on_board_ ? "li r6, 0x90000000\n1: l.lbz r3, 0(r4); l.sb 0(r6), r3; l.addi r5, r5, -1; l.sfne r5, r0\n"
                           "l.bf 1b; l.addi r4, r4, 1; li r6, 0x96000000; li r3, 0x5555; l.sw 0(r6), r3; l.j .; l.nop"
                         : "li r3, 1; li r11, 64; l.sys 1; li r3, 0; li r11, 93; l.sys 1");
        add(".data\ndata:");
        for (unsigned n = 0; n < data_bytes / 4 + 32; ++n) add(fmt::format(".long {}", edgy()));
        return source_;
    }

private:
    void add(const std::string& lines) { source_ += lines + '\n'; }
    unsigned below(unsigned bound) { return unsigned(random_() % bound); }
    std::string pick(std::initializer_list<const char*> items) { return items.begin()[below(unsigned(items.size()))]; }
    uint32_t edgy() {
        const uint32_t power = 1U << below(32);
        return std::array{uint32_t(random_()),
                          uint32_t(random_()),
                          below(40),
                          -below(4),
                          power,
                          power - 1,
                          1U << 31,
                          ~0U >> 1}[below(8)];
    }
    std::string target() { return fmt::format("r{}", first_free + below(free_count - 1)); }
    std::string source() { return below(12) == 0 ? "r0" : target(); }

    // One instruction that neither jumps nor traps.
    std::string plain() {
        const std::string d = target(), a = source(), b = source();
        const auto immediate = int16_t(edgy());
        const unsigned bytes = 1U << below(3);
        const int offset = int(below(data_bytes / bytes) * bytes) - int(data_bytes / 2);
        const char size = "?bh?w"[bytes];
        const std::string test = pick({"eq", "ne", "gtu", "geu", "ltu", "leu", "gts", "ges", "lts", "les"});
        switch (below(14)) {
        case 0:
        case 1:
            return fmt::format("l.{} {}, {}, {}", pick({"add", "addc", "mul", is_on_board_ ? "add" : "sub"}), d, a, b);
        case 2: return fmt::format("l.{} {}, {}, {}", pick({"and", "or", "xor", "cmov"}), d, a, b);
        case 3: return fmt::format("l.{} {}, {}, {}", pick({"sll", "srl", "sra", "ror"}), d, a, b);
        case 4: return fmt::format("l.{} {}, {}, {}", pick({"addi", "addic", "xori", "muli"}), d, a, immediate);
        case 5: return fmt::format("l.{} {}, {}, {}", pick({"andi", "ori"}), d, a, uint16_t(immediate));
        case 6: return fmt::format("l.{} {}, {}, {}", pick({"slli", "srli", "srai", "rori"}), d, a, below(32));
        case 7: return fmt::format("l.{} {}, {}", pick({"exths", "extbs", "exthz", "extbz", "ff1", "fl1"}), d, a);
        case 8: return fmt::format("l.sf{} {}, {}", test, a, b);
        case 9: return fmt::format("l.sf{}i {}, {}", test, a, immediate);
        case 10: return fmt::format("l.l{}{} {}, {}(r1)", size, pick({"z", "s"}), d, offset);
        case 11: return fmt::format("l.s{} {}(r1), {}", size, offset, b);
        case 12: return fmt::format("l.movhi {}, {}", d, uint16_t(immediate));
        default:
            if (below(3) == 0) return below(2) == 0 ? "l.macrc " + d : fmt::format("l.maci {}, {}", a, immediate);
            return fmt::format("l.{} {}, {}", pick({"muld", "mac", "macu", "msbu"}), a, b);
        }
    }

    void add_piece() {
        const std::string first = plain(), second = plain(), d = target(), a = source(), b = source();
        switch (below(24)) {
        case 0:
        case 1: return add(fmt::format("l.{} 1f; {}; {}\n1:", pick({"bf", "bnf", "bf", "bnf", "j"}), first, second));
        case 2: return add(fmt::format("li r31, 1f; l.{} r31; {}; {}\n1:", pick({"jr", "jalr"}), first, second));
        case 3: return add("l.jal leaf; l.ori r31, r9, 0; l.xor r30, r30, r31");
        case 4: return add(fmt::format("li {}, {}", d, edgy()));
        case 5: return add(fmt::format("l.divu {}, {}, {}", d, a, b));
        // QEMU itself dies of the quotient that overflows.
        case 6: return add(fmt::format("l.ori r31, {}, 1; l.div {}, r31, {}", a, d, b));
        // QEMU 7.2 takes the carry of l.mulu from a signed product, and the overflow of l.msb from a sum.
        case 7: return add(fmt::format("l.mulu {0}, {1}, {2}; l.msb {1}, {2}; l.add r31, {0}, {2}", d, a, b));
        case 8: return add(fmt::format("l.lwa {}, 4(r1); {}; l.swa {}(r1), {}", d, first, pick({"4", "4", "8"}), b));
        // Its overflow of l.sub is wrong too: it has one for a negative number less 0.
        case 11: add(fmt::format("l.sub {}, {}, {}; l.mul r31, r0, r0", d, a, b)); break;
        case 9:
            if (!is_on_board_) break;
            // In a delay slot, QEMU saves the address of an l.sys, and the manual that of its jump.
            if (below(3) == 0) return add("li r29, 1f; l.sys 0\n1:");
            return add(fmt::format("li r29, 1f; {}; {}\n1:", pick({"l.nop", "l.j 1f", "l.bf 1f"}),
                                   pick({"l.trap 0", ".long 0xec000000"})));
        case 10:
            if (!is_on_board_) break;
            return add(fmt::format("l.andi r31, {}, 0xe00; l.ori r31, r31, 1; l.mtspr r0, r31, 17", a));
        default: add(first);
        }
        add(is_on_board_    ? "l.mfspr r31, r0, 17; l.andi r31, r31, 0xe00; l.xor r30, r30, r31; l.rori r30, r30, 3"
            : below(3) == 0 ? "l.addc r30, r30, r30; l.cmov r31, r1, r0; l.xor r30, r30, r31"
                            : "");
    }

    std::mt19937_64 random_;
    bool is_on_board_;
    std::string source_;
};

} // namespace

std::string assemble_or1k(const ScratchFolder& folder, const std::string& source) {
    constexpr std::string_view macro =
        ".macro li r, value\nl.movhi \\r, hi(\\value)\nl.ori \\r, \\r, lo(\\value)\n.endm\n";
    std::string elf = folder.path("program.elf");
    run_tool(
        {"or1k-elf-as", folder.write("program.s", std::string{macro} + source + '\n'), "-o", folder.path("program.o")});
    run_tool({"or1k-elf-ld", "-e", "_start", folder.path("program.o"), "-o", elf});
    return elf;
}

std::string compile_or1k(const ScratchFolder& folder, std::vector<std::string> arguments) {
    std::string elf = folder.path("program.elf");
    arguments.insert(arguments.begin(), {"cc", "--machine", "sir10us", "-Wall", "-Wextra", "-o", elf});
    const Finished built = run_pzsim(arguments);
    if (built.status != 0 || !built.errors.empty()) throw std::runtime_error{built.errors};
    return elf;
}

std::string random_or1k_program(uint64_t seed, Or1kHost host) {
    return Generator{seed, host}.program();
}

Or1kMachine::Or1kMachine(const std::string& program, Engine engine, const std::vector<std::string>& settings,
                         const std::string& preset)
    : Machine(MachineConfig::open(preset, settings), engine), firmware(Firmware::open(program)) {
    set_console({.output = [this](std::string_view bytes) { output += bytes; }});
    load(firmware);
}

} // namespace pzsim::test
