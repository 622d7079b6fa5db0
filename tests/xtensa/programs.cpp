// Random programs reserve a0 for calls, a1 for a pointer, a12 for a hash of every result, a13 and a14 for loop counts,
// and a15 for the address of the data.
#include "xtensa/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace pzsim::test {
namespace {

constexpr int data_bytes = 2048;
constexpr int function_count = 4;

// Code is written as templates, in which each of these is replaced at random:
//   D  a register to write     R  a register to read     V  a value     L  a label ahead
//   {a|b|c}  one of them       [least:most:step]  a number
// A leading _ keeps the assembler from choosing another form of the instruction.
constexpr std::array computations{
    "{_add|add.n|addx2|addx4|addx8|sub|subx2|subx4|subx8|and|_or|xor} D, R, R",
    "{moveqz|movnez|movltz|movgez|mull|mul16u|mul16s} D, R, R",
    "{neg|abs|nsa|nsau|mov.n} D, R",
    "{movi D, V|_movi D, [-2048:2047:1]|_movi.n D, [-32:95:1]}",
    "{_addi D, R, [-128:127:1]|addmi D, R, [-32768:32512:256]|addi.n D, R, [1:15:1]|addi.n D, R, -1}",
    "{_slli D, R, [1:31:1]|srai D, R, [0:31:1]|_srli D, R, [0:15:1]}",
    "{extui D, R, [0:16:1], [1:16:1]|extui D, R, [17:28:1], [1:4:1]}",
    "{ssr R|ssl R|ssa8l R|ssa8b R|ssai [0:31:1]|movi a1, [0:32:1]; wsr.sar a1}; rsr.sar D",
    "{sll D, R|srl D, R|sra D, R|src D, R, R|src D, a2, a2}",
    "extui D, R, 0, 5; xsr.sar D",
    "{memw|extw|isync|rsync|esync|dsync|excw|_nop|nop.n}; movi D, V",
    "extui a1, R, 0, 8; addx4 a1, a1, a15; {_s32i R, a1, [0:1020:4]|s32i.n R, a1, [0:60:4]|s16i R, a1, [0:510:2]|"
    "s8i R, a1, [0:255:1]}; {_l32i D, a1, [0:1020:4]|l32i.n D, a1, [0:60:4]|l8ui D, a1, [0:255:1]}",
    "extui a1, R, 0, 9; addx2 a1, a1, a15; s16i R, a1, [0:6:2]; {l16ui|l16si} D, a1, {[0:6:2]|[0:510:2]}",
};

constexpr std::array branches{
    "{beq|bne|blt|bge|bltu|bgeu|bany|bnone|ball|bnall|bbc|bbs} R, R, L",
    "{beqz|bnez|bltz|bgez|_beqz|_bnez} R, L",
    "movi a1, {-1|[0:13:1]|16|32|64|128|256}; {beqi|bnei|blti|bgei} a1, {-1|[1:8:1]|10|12|16|32|64|128|256}, L",
    "{mov a1, R|movi a1, [0:300:1]|movi a1, [32767:32769:1]|movi a1, [65535:65537:1]}; "
    "{bltui|bgeui} a1, {32768|65536|[2:8:1]|10|12|16|32|64|128|256}, L",
    "{bbci|bbsi} R, [0:31:1], L",
    "{j L|movi a1, L; jx a1}",
};

class Generator {
public:
    explicit Generator(uint64_t seed) : random_(seed) {}

    std::string program() {
        for (int n = 0; n < function_count; ++n) {
            text_ += fmt::format(".balign 4\nfunction{}:\n", n);
            block(3);
            emit("{_ret|ret.n}");
        }
        text_ += ".globl _start\n_start: movi a15, data; movi a0, 0; movi a1, 0; movi a14, 0; ssai 0\n";
        for (int n = 2; n <= 12; ++n) emit(fmt::format("movi a{}, V", n));
        for (int n = 0; n < 8; ++n) loop("a13", 60, [&] { body(); });

        for (int n = 0; n < 16; ++n) text_ += fmt::format("s32i a{}, a15, {}\n", n, 4 * n);
        text_ += fmt::format("movi a2, 13; movi a6, 1; mov a3, a15; movi a4, {}; syscall\n"
                             "movi a2, 118; movi a6, 0; syscall\n.data\n.balign 4\ndata:\n",
                             data_bytes);
        for (int n = 0; n < data_bytes / 4; ++n) emit(".word V");
        return std::move(text_);
    }

private:
    int below(size_t limit) { return int(random_() % limit); }

    int32_t value() {
        constexpr std::array<uint32_t, 8> corners{0, 0, 1, ~0U, 1U << 31, ~0U >> 1, 0x8000, 0xffff};
        const auto bits = int32_t(random_());
        return below(3) == 0 ? int32_t(corners[below(corners.size())]) : bits >> (below(2) == 0 ? 0 : below(32));
    }

    std::string choice(std::string_view options) {
        for (int skipped = below(std::ranges::count(options, '|') + 1); skipped > 0; --skipped)
            options.remove_prefix(options.find('|') + 1);
        return expand(options.substr(0, options.find('|')));
    }

    std::string number(const std::string& range) {
        const int least = std::stoi(range);
        const int most = std::stoi(range.substr(range.find(':') + 1));
        const int step = std::stoi(range.substr(range.rfind(':') + 1));
        return std::to_string(least + step * below((most - least) / step + 1));
    }

    std::string expand(std::string_view pattern) {
        std::string text;
        for (size_t at = 0; at < pattern.size(); ++at) {
            const auto up_to = [&](char close) {
                const size_t first = at + 1;
                at = pattern.find(close, at);
                return std::string{pattern.substr(first, at - first)};
            };
            switch (pattern[at]) {
            case 'D': text += target_; break;
            case 'R': text += fmt::format("a{}", 2 + below(11)); break;
            case 'V': text += std::to_string(value()); break;
            case 'L': text += fmt::format("past{}", labels_); break;
            case '{': text += choice(up_to('}')); break;
            case '[': text += number(up_to(']')); break;
            default: text += pattern[at];
            }
        }
        return text;
    }

    void emit(std::string_view pattern) { text_ += expand(pattern) + '\n'; }

    void compute() {
        target_ = fmt::format("a{}", 2 + below(10));
        emit(computations[below(computations.size())]);
        emit("addx2 a12, a12, a12; xor a12, a12, D");
    }

    void block(int pieces) {
        for (; pieces > 0; --pieces) {
            if (below(4) != 0) {
                compute();
                continue;
            }
            emit(branches[below(branches.size())]);
            for (int n = 1 + below(2); n > 0; --n) compute();
            emit("L:");
            ++labels_;
        }
    }

    void loop(std::string_view counter, int most_rounds, const std::function<void()>& inside) {
        const std::string top = fmt::format("top{}", labels_++);
        emit(fmt::format("movi {}, [1:{}:1]\n{}:", counter, most_rounds, top));
        inside();
        emit(fmt::format("addi {0}, {0}, -1; bnez {0}, {1}", counter, top));
    }

    void body() {
        block(below(20));
        const int function = below(function_count);
        emit(fmt::format("{{call0 function{0}|movi a0, function{0}; callx0 a0|nop}}", function));
        loop("a14", 4, [&] { block(below(5)); });
    }

    std::mt19937_64 random_;
    std::string target_;
    unsigned labels_ = 0;
    std::string text_;
};

} // namespace

std::string random_xtensa_program(uint64_t seed) {
    return Generator{seed}.program();
}

std::string assemble_xtensa(const ScratchFolder& folder, const std::string& source, Address base) {
    const std::string object = folder.path("program.o");
    std::string program = folder.path("program.elf");
    run_tool({"xtensa-lx106-elf-as", "--no-target-align", "-o", object, folder.write("program.s", source + '\n')});
    run_tool({"xtensa-lx106-elf-ld", fmt::format("-Ttext={:x}", base), "-o", program, object});
    return program;
}

XtensaRun::XtensaRun(const std::string& program, Engine engine, const std::vector<std::string>& settings,
                     std::string_view input)
    : machine(MachineConfig::open("zone-xtensa", settings), engine) {
    const auto read = [&](std::span<char> buffer) {
        const size_t count = input.copy(buffer.data(), buffer.size());
        input.remove_prefix(count);
        return count;
    };
    machine.set_console({.output = [this](std::string_view bytes) { output += bytes; }, .input = read});
    machine.load(Firmware::open(program));
    stop = machine.run(100'000'000);
}

} // namespace pzsim::test
