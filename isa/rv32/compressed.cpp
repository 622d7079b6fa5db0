// The C extension. An operand that a format lacks is 0, so it reads as the zero register.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

using format::signed_i;
using format::target;
using operand::number;
using operand::reg;

// Three bits name x8 to x15.
constexpr pz_operand popular(char letter) {
    return reg(letter, 0, [](uint32_t index, uint32_t) { return index + 8; });
}
constexpr pz_operand scaled(const char* layout) {
    return number('i', PZ_OPERAND_UNSIGNED, layout);
}

constexpr Format immediate{"{d}, {i}", {reg('d'), signed_i}};
constexpr Format upper{"{d}, {i}", {reg('d'), number('i', PZ_OPERAND_HEX, nullptr, [](uint32_t value, uint32_t) {
                                        return value < 32 ? value : value | 0xfffc0;
                                    })}};
constexpr Format shift{"{d}, {i}", {reg('d'), scaled(nullptr)}};
constexpr Format popular_immediate{"{d}, {i}", {popular('d'), signed_i}};
constexpr Format popular_shift{"{d}, {i}", {popular('d'), scaled(nullptr)}};
constexpr Format two_registers{"{d}, {b}", {reg('d'), reg('b')}};
constexpr Format two_popular{"{d}, {b}", {popular('d'), popular('b')}};
constexpr Format stack_address{"{d}, sp, {i}", {popular('d'), scaled("5:4|9:6|2|3")}};
constexpr Format stack_step{"sp, {i}", {number('i', PZ_OPERAND_SIGNED, "9|4|6|8:7|5")}};
constexpr Format load{"{d}, {i}({a})", {popular('d'), popular('a'), scaled("5:3|2|6")}};
constexpr Format store{"{b}, {i}({a})", {popular('b'), popular('a'), scaled("5:3|2|6")}};
constexpr Format stack_load{"{d}, {i}(sp)", {reg('d'), scaled("5|4:2|7:6")}};
constexpr Format stack_store{"{b}, {i}(sp)", {reg('b'), scaled("5:2|7:6")}};
constexpr Format branch{"{a}, {i}", {popular('a'), target("8|4:3|7:6|2:1|5")}};
constexpr Format jump{"{i}", {target("11|4|9:8|10|6|7|3:1|5")}};
constexpr Format jump_register{"{a}", {reg('a')}};

// A long instruction whose first source is its destination.
template <class Long>
struct InPlace {
    void operator()(Builder& b, Operands op) const {
        op.a = op.d;
        Long{}(b, op);
    }
};

// A long instruction whose first source is the stack pointer.
template <class Long>
struct OnStack {
    void operator()(Builder& b, Operands op) const {
        op.a = sp;
        Long{}(b, op);
    }
};

// clang-format off
constexpr auto instructions = records({
    {"c.unimp", "always illegal", format::none, {"000 00000000 --- 00"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { illegal(b, op); }},
    {"c.addi4spn", "rd = sp + i", stack_address, {"000 iiiiiiii ddd 00"}, PZ_TIMING_ALU, OnStack<OnImmediate<PZ_ADD>>{}},
    {"c.lw",   "load a word",             load,              {"010 iii aaa ii ddd 00"}, PZ_TIMING_LOAD,   Load<4>{}},
    {"c.sw",   "store a word",            store,             {"110 iii aaa ii bbb 00"}, PZ_TIMING_STORE,  Store<4>{}},
    {"c.addi", "rd = rd + i",             immediate,         {"000 i ddddd iiiii 01"},  PZ_TIMING_ALU,    InPlace<OnImmediate<PZ_ADD>>{}},
    {"c.li",   "rd = i",                  immediate,         {"010 i ddddd iiiii 01"},  PZ_TIMING_ALU,    OnImmediate<PZ_ADD>{}},
    {"c.srli", "rd = rd >> i",            popular_shift,     {"100 0 00 ddd iiiii 01"}, PZ_TIMING_SHIFT,  InPlace<OnImmediate<PZ_SHIFT_RIGHT>>{}},
    {"c.srai", "rd = rd >> i, signed",    popular_shift,     {"100 0 01 ddd iiiii 01"}, PZ_TIMING_SHIFT,  InPlace<OnImmediate<PZ_SHIFT_RIGHT_SIGNED>>{}},
    {"c.andi", "rd = rd AND i",           popular_immediate, {"100 i 10 ddd iiiii 01"}, PZ_TIMING_ALU,    InPlace<OnImmediate<PZ_AND>>{}},
    {"c.sub",  "rd = rd - rb",            two_popular,       {"100 011 ddd 00 bbb 01"}, PZ_TIMING_ALU,    InPlace<OnRegisters<PZ_SUBTRACT>>{}},
    {"c.xor",  "rd = rd XOR rb",          two_popular,       {"100 011 ddd 01 bbb 01"}, PZ_TIMING_ALU,    InPlace<OnRegisters<PZ_XOR>>{}},
    {"c.or",   "rd = rd OR rb",           two_popular,       {"100 011 ddd 10 bbb 01"}, PZ_TIMING_ALU,    InPlace<OnRegisters<PZ_OR>>{}},
    {"c.and",  "rd = rd AND rb",          two_popular,       {"100 011 ddd 11 bbb 01"}, PZ_TIMING_ALU,    InPlace<OnRegisters<PZ_AND>>{}},
    {"c.beqz", "branch if ra = 0",        branch,            {"110 iii aaa iiiii 01"},  PZ_TIMING_BRANCH, Branch<2, PZ_EQUAL>{}},
    {"c.bnez", "branch if ra != 0",       branch,            {"111 iii aaa iiiii 01"},  PZ_TIMING_BRANCH, Branch<2, PZ_NOT_EQUAL>{}},
    {"c.slli", "rd = rd << i",            shift,             {"000 0 ddddd iiiii 10"},  PZ_TIMING_SHIFT,  InPlace<OnImmediate<PZ_SHIFT_LEFT>>{}},
    {"c.swsp", "store a word at sp + i",  stack_store,       {"110 iiiiii bbbbb 10"},   PZ_TIMING_STORE,  OnStack<Store<4>>{}},

    {"c.addi16sp", "sp = sp + i", stack_step, {"011 i 00010 iiiii 01"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { op.i == 0 ? illegal(b, op) : b.write(sp, b.read(sp) + op.i); }},
    {"c.lui", "rd = i << 12", upper, {"011 i ddddd iiiii 01"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { op.i == 0 ? illegal(b, op) : b.write(op.d, op.i << 12); }},
    {"c.lwsp", "load a word from sp + i", stack_load, {"010 i ddddd iiiii 10"}, PZ_TIMING_LOAD,
     [](Builder& b, const Operands& op) { op.d.index == 0 ? illegal(b, op) : OnStack<Load<4>>{}(b, op); }},
    {"c.j", "jump", jump, {"101 iiiiiiiiiii 01"}, PZ_TIMING_JUMP,
     [](Builder& b, const Operands& op) { jump_and_link<2>(b, op, zero, b.u32(op.i)); }},
    {"c.jal", "jump and link", jump, {"001 iiiiiiiiiii 01"}, PZ_TIMING_JUMP,
     [](Builder& b, const Operands& op) { jump_and_link<2>(b, op, ra, b.u32(op.i)); }},
    {"c.jr", "jump to ra", jump_register, {"100 0 aaaaa 00000 10"}, PZ_TIMING_INDIRECT_JUMP,
     [](Builder& b, const Operands& op) {
         op.a.index == 0 ? illegal(b, op) : jump_and_link<2>(b, op, zero, b.read(op.a));
     }},
    {"c.mv", "rd = rb", two_registers, {"100 0 ddddd bbbbb 10"}, PZ_TIMING_ALU, OnRegisters<PZ_ADD>{}},
    {"c.ebreak", "breakpoint", format::none, {"100 1 00000 00000 10"}, PZ_TIMING_SYSTEM,
     [](Builder& b, const Operands& op) { b.trap(PZ_TRAP_BREAKPOINT, op.pc); }},
    {"c.jalr", "jump to ra and link", jump_register, {"100 1 aaaaa 00000 10"}, PZ_TIMING_INDIRECT_JUMP,
     [](Builder& b, const Operands& op) { jump_and_link<2>(b, op, ra, b.read(op.a)); }},
    {"c.add", "rd = rd + rb", two_registers, {"100 1 ddddd bbbbb 10"}, PZ_TIMING_ALU, InPlace<OnRegisters<PZ_ADD>>{}},
});
// clang-format on

} // namespace

constexpr pz_extension compressed = core_extension("c", "rv32", instructions);

} // namespace pzsim::rv32
