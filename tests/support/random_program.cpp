// Reserved registers: gp points at the data, tp masks an offset into it, sp points into it, ra and s8 link calls,
// s9 to s11 count loops, and t6 belongs to the trap handler.
#include "support/random_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

namespace pzsim::test {
namespace {

using Names = std::initializer_list<const char*>;

constexpr unsigned functions_per_level = 5;
constexpr unsigned data_margin = 256; // on both sides, for offsets from a pointer

class Generator {
public:
    Generator(uint64_t seed, const ProgramOptions& options) : random_(seed), options_(options) {
        // Each program has a character of its own.
        for (unsigned& weight : weights_) weight = chance(15) ? 0 : 1 + below(chance(25) ? 24 : 6);
        weights_[0] += 4;
        reuse_percent_ = 20 + below(70);
    }

    std::string program() {
        emit(".option norelax\n.option {}\n.text\n.skip 0x80\n.globl _start\n_start:", compression());
        emit("la gp, data\naddi sp, gp, 512\nli tp, {}", options_.data_bytes - 1);
        if (options_.traps) emit("la t6, handler\ncsrw mtvec, t6");
        for (unsigned n = 1; n < 32; ++n)
            if (n < 2 || n > 4) emit("li x{}, {}", n, value());
        for (unsigned left = options_.pieces; left > 0;) {
            const unsigned pieces = std::min(left, 1 + below(30));
            chance(60) ? loop("s11", 1 + below(options_.iterations), pieces) : sequence(pieces);
            left -= pieces;
        }
        ending();
        functions();
        if (options_.traps) emit(".balign 256\nhandler:\ncsrr t6, mepc\naddi t6, t6, 4\ncsrw mepc, t6\nmret");
        data();
        return std::move(text_);
    }

private:
    template <class... Arguments>
    void emit(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }
    // A braced list is evaluated in order, unlike a call's arguments.
    void instruction(std::initializer_list<std::string> words) {
        for (const std::string& word : words) text_ += word + (&word == words.begin() ? " " : ",");
        text_.back() = '\n';
    }
    const char* compression() const { return options_.compressed ? "rvc" : "norvc"; }

    unsigned below(unsigned limit) { return unsigned(random_() % limit); }
    bool chance(unsigned percent) { return below(100) < percent; }
    std::string one_of(Names names) { return names.begin()[below(unsigned(names.size()))]; }
    std::string number(int least, int most) { return std::to_string(least + int(below(most - least + 1))); }
    std::string label() { return fmt::format(".L{}", labels_++); }

    int32_t value() {
        constexpr std::array<uint32_t, 8> corners{0, 1, 2, ~0U, ~1U, 1U << 31, ~0U >> 1, 0xffff};
        if (chance(25)) return int32_t(corners[below(corners.size())]);
        const auto bits = int32_t(random_());
        return chance(50) ? bits : bits >> below(32);
    }
    std::string any_register() {
        return chance(70) ? one_of({"s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5"})
                          : one_of({"t0", "t1", "t2", "t3", "t4", "t5", "a6", "a7", "s2", "s3", "s4", "s7"});
    }
    std::string source() {
        if (chance(reuse_percent_)) return written_[chance(50) ? 0 : below(written_.size())];
        return chance(5) ? "zero" : any_register();
    }
    std::string written(const std::string& name) {
        if (name == pointer_) pointer_.clear();
        std::shift_right(written_.begin(), written_.end(), 1);
        return written_[0] = name;
    }
    std::string target() { return written(chance(3) ? "zero" : any_register()); }

    // The target is often the first source, as compressed instructions need.
    void operation(const std::string& mnemonic, const std::string& second) {
        const std::string first = source();
        instruction({mnemonic, chance(40) ? written(first) : target(), first, second});
    }

    void arithmetic() {
        switch (below(8)) {
        case 0: return instruction({"li", target(), std::to_string(value())});
        case 1: return instruction({one_of({"lui", "auipc"}), target(), number(0, chance(50) ? 31 : 0xfffff)});
        case 2:
        case 3: {
            const std::string immediate = chance(50) ? number(-32, 31) : number(-2048, 2047);
            return operation(one_of({"addi", "addi", "andi", "ori", "xori", "slti", "sltiu"}), immediate);
        }
        default: return on_registers({"add", "add", "sub", "xor", "xor", "or", "and", "slt", "sltu"});
        }
    }
    void on_registers(Names mnemonics) {
        const std::string second = source();
        operation(one_of(mnemonics), second);
    }
    void shift() {
        if (chance(40)) return on_registers({"sll", "srl", "sra"});
        const std::string count = number(0, 31);
        operation(one_of({"slli", "srli", "srai"}), count);
    }
    void multiply() { on_registers({"mul", "mul", "mulh", "mulhu", "mulhsu"}); }
    void divide() {
        for (unsigned n = below(3); n > 0; --n) instruction({"li", target(), std::to_string(value())});
        on_registers({"div", "divu", "rem", "remu"});
    }

    // A burst around one pointer, so that loads follow stores to the same bytes and to the same cache set.
    void accesses() {
        const std::string pointer = chance(30) ? "sp" : any_register();
        if (pointer != "sp") {
            instruction({"and", pointer, source(), "tp"});
            if (!options_.misaligned || chance(90)) instruction({"andi", pointer, pointer, "-4"});
            instruction({"add", written(pointer), pointer, "gp"});
        }
        const unsigned span = chance(60) ? 8 : 128;
        pointer_ = pointer;
        for (unsigned n = 1 + below(6); n > 0 && !pointer_.empty(); --n) {
            const unsigned size = chance(60) ? 2 : below(2);
            const unsigned offset = below(span) >> size << size;
            const bool is_odd = options_.misaligned && chance(5);
            const std::string address = fmt::format("{}({})", offset + (is_odd ? below(4) : 0), pointer);
            const std::string width(1, "bhw"[size]);
            keep_long(options_.traps && options_.misaligned, [&] {
                if (chance(50)) return instruction({"s" + width, source(), address});
                instruction({"l" + width + (size < 2 && chance(50) ? "u" : ""), target(), address});
            });
            if (chance(25)) arithmetic();
        }
    }

    // The handler skips four bytes.
    template <class Emit>
    void keep_long(bool wanted, Emit instructions) {
        if (wanted) emit(".option norvc");
        instructions();
        if (wanted) emit(".option {}", compression());
    }

    void branch() {
        const std::string past = label();
        if (chance(35)) {
            instruction({one_of({"beqz", "bnez"}), source(), past});
        } else {
            instruction({one_of({"beq", "bne", "blt", "bge", "bltu", "bgeu"}), source(), source(), past});
        }
        nested(below(4));
        emit("{}:", past);
    }

    // `link` is the register that gets the return address.
    void transfer(const std::string& link, const std::string& to) {
        if (chance(60)) return instruction({"jal", link, to});
        const std::string pointer = any_register();
        emit("la {}, {}", written(pointer), to);
        if (chance(40)) emit("sw {0}, -4(gp)\nlw {0}, -4(gp)", pointer);
        if (chance(30)) emit("nop");
        emit("jalr {}, 0({})", link, pointer);
    }
    void jump() {
        const std::string past = label();
        transfer(chance(70) ? "zero" : any_register(), past);
        // Only a wrong path fetches these.
        for (unsigned n = below(3); n > 0; --n) chance(50) ? arithmetic() : emit(".word {}", value());
        gap(10);
        emit("{}:", past);
    }
    void gap(unsigned percent) {
        if (options_.scattered && chance(percent)) emit(".skip {}", 4 * below(1024));
    }
    void call() {
        if (level_ == 2) return arithmetic();
        transfer(level_ == 0 ? "ra" : "s8", fmt::format("function{}_{}", level_ + 1, below(functions_per_level)));
    }

    void loop(const char* counter, unsigned iterations, unsigned pieces) {
        const std::string top = label();
        emit("li {}, {}\n{}:", counter, iterations, top);
        const bool counts_first = chance(50);
        if (counts_first) emit("addi {0}, {0}, -1", counter);
        sequence(pieces);
        if (!counts_first) emit("addi {0}, {0}, -1", counter);
        emit("bnez {}, {}", counter, top);
    }
    void inner_loop() {
        if (depth_ > 0 || level_ == 2) return arithmetic();
        const unsigned iterations = 1 + below(4);
        ++depth_;
        loop(level_ == 0 ? "s10" : "s9", iterations, below(4));
        --depth_;
    }

    void system() {
        if (!options_.traps) return emit("fence");
        switch (below(8)) {
        case 0: return emit("ecall");
        // Their register fields name nothing that a core could wait for.
        case 1: return emit(".word {}", one_of({"0xffffffff", "0x0000007f", "0xfe007fb3"}));
        case 2: return keep_long(true, [&] { emit("ebreak"); });
        case 3: return emit("{}", one_of({"fence", "fence.i"}));
        case 4: return instruction({"csrr", target(), "mepc"});
        case 5: return instruction({"csrw", "mepc", source()}), emit("csrw mepc, gp");
        case 6: return emit("{}", options_.compressed ? one_of({"c.ebreak; c.nop", "c.unimp; c.nop"}) : ".word 0");
        default:
            // Cores differ in what these hold, so their values are dropped.
            if (chance(30)) return instruction({"csrr", "zero", one_of({"mcause", "mcycle", "minstret", "mhartid"})});
            return instruction({one_of({"csrs", "csrc", "csrw"}), one_of({"mie", "mscratch"}), source()}),
                   emit("{}", one_of({"", "csrci mstatus, 8", "csrs mstatus, zero", "csrwi mie, 0", "csrsi mie, 0"}));
        }
    }

    void nested(unsigned pieces) {
        ++depth_;
        sequence(depth_ < 3 ? pieces : 0);
        --depth_;
    }
    void sequence(unsigned pieces) {
        constexpr std::array kinds{&Generator::arithmetic, &Generator::shift,  &Generator::multiply, &Generator::divide,
                                   &Generator::accesses,   &Generator::branch, &Generator::jump,     &Generator::call,
                                   &Generator::inner_loop, &Generator::system};
        const unsigned total = std::accumulate(weights_.begin(), weights_.end(), 0U);
        for (; pieces > 0; --pieces) {
            size_t kind = 0;
            for (unsigned pick = below(total); pick >= weights_[kind]; ++kind) pick -= weights_[kind];
            (this->*kinds[kind])();
        }
    }

    void functions() {
        for (level_ = 1; level_ <= 2; ++level_) {
            for (unsigned n = 0; n < functions_per_level; ++n) {
                gap(70);
                emit("function{}_{}:", level_, n);
                sequence(below(6));
                emit("jr {}", level_ == 1 ? "ra" : "s8");
            }
        }
    }

    void ending() {
        if (options_.ending == ProgramOptions::Ending::Htif) {
            emit("la t6, tohost\nli t5, 1\nsw t5, 0(t6)\nsw zero, 4(t6)\n1: j 1b");
            return;
        }
        for (unsigned n = 1; n < 32; ++n) emit("sw x{}, {}(gp)", n, int(4 * n) - int(data_margin));
        emit("li a0, 1\naddi a1, gp, -{}\nli a2, {}\nli a7, 64\necall\nli a0, 0\nli a7, 93\necall", data_margin,
             options_.data_bytes + 2 * data_margin);
    }

    void data() {
        emit(".data\n.balign 64\n.skip {}\ndata:", data_margin);
        for (unsigned n = 0; n < options_.data_bytes / 4; ++n) emit(".word {}", value());
        emit(".skip {}", data_margin);
        if (options_.ending == ProgramOptions::Ending::Htif) emit(".globl tohost\ntohost: .skip 8");
    }

    std::mt19937_64 random_;
    ProgramOptions options_;
    std::array<unsigned, 10> weights_{};
    unsigned reuse_percent_ = 0;
    std::array<std::string, 4> written_{"a0", "a1", "a2", "a3"}; // latest first
    std::string pointer_;                                        // until something overwrites it
    unsigned labels_ = 0;
    unsigned level_ = 0; // of calls
    unsigned depth_ = 0; // of branches and inner loops
    std::string text_;
};

} // namespace

std::string random_program(uint64_t seed, const ProgramOptions& options) {
    return Generator{seed, options}.program();
}

std::string assemble_rv32(const ScratchFolder& folder, const std::string& source, uint32_t base) {
    const std::string object = folder.path("program.o");
    std::string program = folder.path("program.elf");
    run_tool({"riscv64-unknown-elf-as", "-march=rv32imc_zicsr_zifencei", "-mabi=ilp32", "-o", object,
              folder.write("program.s", source + '\n')});
    run_tool({"riscv64-unknown-elf-ld", "-melf32lriscv", "--no-relax", fmt::format("-Ttext={:x}", base), "-o", program,
              object});
    return program;
}

} // namespace pzsim::test
