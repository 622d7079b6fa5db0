// Xtensa's arithmetic, shifts, loads and stores, with the options MUL16, MUL32 (without its upper half) and NSA.
#include "extensions.hpp"
#include "formats.hpp"
#include "special_registers.hpp"

namespace pzsim::xtensa {
namespace {

using namespace format;

constexpr Format load_8 = dai(unsigned_i());
constexpr Format load_16 = dai(unsigned_i("8:1"));
constexpr Format load_32 = dai(unsigned_i("9:2"));
constexpr Format store_8 = store("7:0");
constexpr Format store_16 = store("8:1");
constexpr Format store_32 = store("9:2");
constexpr Format add_small = dai(signed_i());
constexpr Format add_large = dai(signed_i("15:8"));
constexpr Format move_number = di(signed_i("7:0|11:8"));
constexpr Format right_shift = dai(unsigned_i());
constexpr Format left_shift = dai(unsigned_i(nullptr, [](uint32_t field, uint32_t) { return 32 - field; }));
constexpr Format amount{"{i}", {unsigned_i("3:0|4")}};
constexpr Format bit_field{
    "{d}, {a}, {i}, {j}",
    {reg('d'), reg('a'), unsigned_i(),
     number('j', PZ_OPERAND_UNSIGNED, nullptr, [](uint32_t field, uint32_t) { return field + 1; })}};
// Literals lie in the 256 KiB before the instruction.
constexpr Format literal = di(number('i', PZ_OPERAND_HEX, "17:2", [](uint32_t offset, uint32_t pc) {
    return ((pc + 3) & ~3U) + (offset | 0xfffc'0000);
}));

template <pz_op Comparison>
struct MoveIf {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, select(b.read(op.b).compute(Comparison, b.u32(0).handle()), b.read(op.a), b.read(op.d)));
    }
};

// Every shift by a register is this one, with 0 or the sign as one half.
void funnel(const Builder& b, const Operands& op, U64 halves) {
    b.write(op.d, low_word(halves >> b.read(sar)));
}

U32 signed_half(U32 value) {
    return (value << 16).shift_right_signed(16);
}

// clang-format off
constexpr auto instructions = records({
    {"add",   "rd = ra + rb",       dab, {"1000 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_ADD>{}},
    {"addx2", "rd = 2 * ra + rb",   dab, {"1001 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_ADD, 1>{}},
    {"addx4", "rd = 4 * ra + rb",   dab, {"1010 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_ADD, 2>{}},
    {"addx8", "rd = 8 * ra + rb",   dab, {"1011 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_ADD, 3>{}},
    {"sub",   "rd = ra - rb",       dab, {"1100 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_SUBTRACT>{}},
    {"subx2", "rd = 2 * ra - rb",   dab, {"1101 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_SUBTRACT, 1>{}},
    {"subx4", "rd = 4 * ra - rb",   dab, {"1110 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_SUBTRACT, 2>{}},
    {"subx8", "rd = 8 * ra - rb",   dab, {"1111 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_SUBTRACT, 3>{}},
    {"and",   "rd = ra AND rb",     dab, {"0001 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_AND>{}},
    {"xor",   "rd = ra XOR rb",     dab, {"0011 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, Combine<PZ_XOR>{}},
    {"or",    "rd = ra OR rb",      dab, {"0010 0000 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(op.a) | (op.a.index == op.b.index ? b.u32(0) : b.read(op.b))); }},
    {"neg",   "rd = -ra",           da,  {"0110 0000 dddd 0000 aaaa 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.u32(0) - b.read(op.a)); }},
    {"abs",   "rd = |ra|",          da,  {"0110 0000 dddd 0001 aaaa 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U32 value = b.read(op.a);
         const U32 sign = value.shift_right_signed(31);
         b.write(op.d, (value ^ sign) - sign);
     }},
    {"addi",  "rd = ra + i",        add_small,   {"iiiiiiii 1100 aaaa dddd 0010"}, PZ_TIMING_ALU, WithImmediate<PZ_ADD>{}},
    {"addmi", "rd = ra + i",        add_large,   {"iiiiiiii 1101 aaaa dddd 0010"}, PZ_TIMING_ALU, WithImmediate<PZ_ADD>{}},
    {"movi",  "rd = i",             move_number, {"iiiiiiii 1010 iiii dddd 0010"}, PZ_TIMING_ALU, MoveImmediate{}},

    {"moveqz", "rd = ra if rb = 0",  dab, {"1000 0011 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, MoveIf<PZ_EQUAL>{}},
    {"movnez", "rd = ra if rb != 0", dab, {"1001 0011 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, MoveIf<PZ_NOT_EQUAL>{}},
    {"movltz", "rd = ra if rb < 0",  dab, {"1010 0011 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, MoveIf<PZ_LESS_SIGNED>{}},
    {"movgez", "rd = ra if rb >= 0", dab, {"1011 0011 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, MoveIf<PZ_AT_LEAST_SIGNED>{}},

    {"slli",  "rd = ra << i",         left_shift,  {"000i 0001 dddd aaaa iiii 0000"}, PZ_TIMING_SHIFT, WithImmediate<PZ_SHIFT_LEFT>{}},
    {"srai",  "rd = ra >> i, signed", right_shift, {"001i 0001 dddd iiii aaaa 0000"}, PZ_TIMING_SHIFT, WithImmediate<PZ_SHIFT_RIGHT_SIGNED>{}},
    {"srli",  "rd = ra >> i",         right_shift, {"0100 0001 dddd iiii aaaa 0000"}, PZ_TIMING_SHIFT, WithImmediate<PZ_SHIFT_RIGHT>{}},
    {"extui", "rd = j bits of ra, from bit i", bit_field, {"jjjj 010i dddd iiii aaaa 0000"}, PZ_TIMING_SHIFT,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(op.a) >> op.i & ((1U << op.j) - 1)); }},
    {"src", "rd = ra:rb >> sar", dab, {"1000 0001 dddd aaaa bbbb 0000"}, PZ_TIMING_SHIFT,
     [](Builder& b, const Operands& op) {
         if (op.a.index == op.b.index) return b.write(op.d, b.read(op.a).rotate_right(b.read(sar)));
         funnel(b, op, join(b.read(op.a), b.read(op.b)));
     }},
    {"srl", "rd = ra >> sar", da, {"1001 0001 dddd 0000 aaaa 0000"}, PZ_TIMING_SHIFT,
     [](Builder& b, const Operands& op) { funnel(b, op, zero_extend(b.read(op.a))); }},
    {"sll", "rd = ra << (32 - sar)", da, {"1010 0001 dddd aaaa 0000 0000"}, PZ_TIMING_SHIFT,
     [](Builder& b, const Operands& op) { funnel(b, op, zero_extend(b.read(op.a)) << 32); }},
    {"sra", "rd = ra >> sar, signed", da, {"1011 0001 dddd 0000 aaaa 0000"}, PZ_TIMING_SHIFT,
     [](Builder& b, const Operands& op) { b.write(op.d, low_word(sign_extend(b.read(op.a)).shift_right_signed(b.read(sar)))); }},

    {"ssr", "sar = ra mod 32", a, {"0100 0000 0000 aaaa 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(sar, b.read(op.a) & 31); }},
    {"ssl", "sar = 32 - ra mod 32", a, {"0100 0000 0001 aaaa 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(sar, b.u32(32) - (b.read(op.a) & 31)); }},
    {"ssa8l", "sar = 8 * (ra mod 4)", a, {"0100 0000 0010 aaaa 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(sar, (b.read(op.a) & 3) << 3); }},
    {"ssa8b", "sar = 32 - 8 * (ra mod 4)", a, {"0100 0000 0011 aaaa 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(sar, b.u32(32) - ((b.read(op.a) & 3) << 3)); }},
    {"ssai", "sar = i", amount, {"0100 0000 0100 iiii 000i 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(sar, op.i); }},

    {"nsa", "rd = the redundant sign bits of ra", da, {"0100 0000 1110 aaaa dddd 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U32 value = b.read(op.a);
         b.write(op.d, (value ^ value.shift_right_signed(31)).leading_zeros() - 1);
     }},
    {"nsau", "rd = the leading zeros of ra", da, {"0100 0000 1111 aaaa dddd 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(op.a).leading_zeros()); }},

    {"mull", "rd = ra * rb", dab, {"1000 0010 dddd aaaa bbbb 0000"}, PZ_TIMING_MULTIPLY, Combine<PZ_MULTIPLY>{}},
    {"mul16u", "rd = the product of the low halves", dab, {"1100 0001 dddd aaaa bbbb 0000"}, PZ_TIMING_MULTIPLY,
     [](Builder& b, const Operands& op) { b.write(op.d, (b.read(op.a) & 0xffff) * (b.read(op.b) & 0xffff)); }},
    {"mul16s", "rd = the product of the low halves, signed", dab, {"1101 0001 dddd aaaa bbbb 0000"}, PZ_TIMING_MULTIPLY,
     [](Builder& b, const Operands& op) { b.write(op.d, signed_half(b.read(op.a)) * signed_half(b.read(op.b))); }},

    {"l8ui",  "load a byte",            load_8,   {"iiiiiiii 0000 aaaa dddd 0010"}, PZ_TIMING_LOAD,  Load<1>{}},
    {"l16ui", "load a halfword",        load_16,  {"iiiiiiii 0001 aaaa dddd 0010"}, PZ_TIMING_LOAD,  Load<2>{}},
    {"l16si", "load a signed halfword", load_16,  {"iiiiiiii 1001 aaaa dddd 0010"}, PZ_TIMING_LOAD,  Load<2, true>{}},
    {"l32i",  "load a word",            load_32,  {"iiiiiiii 0010 aaaa dddd 0010"}, PZ_TIMING_LOAD,  Load<4>{}},
    {"s8i",   "store a byte",           store_8,  {"iiiiiiii 0100 aaaa bbbb 0010"}, PZ_TIMING_STORE, Store<1>{}},
    {"s16i",  "store a halfword",       store_16, {"iiiiiiii 0101 aaaa bbbb 0010"}, PZ_TIMING_STORE, Store<2>{}},
    {"s32i",  "store a word",           store_32, {"iiiiiiii 0110 aaaa bbbb 0010"}, PZ_TIMING_STORE, Store<4>{}},
    {"l32r",  "load a literal",         literal,  {"iiiiiiii iiiiiiii dddd 0001"},  PZ_TIMING_LOAD,
     [](Builder& b, const Operands& op) { b.write(op.d, b.load(b.u32(op.i), 0, 4)); }},
});
// clang-format on

} // namespace

constexpr pz_extension computation = core_extension("computation", "xtensa", instructions, shift_files);

} // namespace pzsim::xtensa
