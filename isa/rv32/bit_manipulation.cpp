// Zba, Zbb, Zbs and Zicond.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

// clang-format off
template <unsigned Count>
U32 shift_and_add(U32 a, U32 b) { return b + (a << Count); }
template <pz_op Op>
U32 with_inverse(U32 a, U32 b) { return computed<Op>(a, ~b); }
U32 rotate_left(U32 a, U32 b) { return a.rotate_right(~b + 1); }

U32 one_bit(U32 index) { return ((index & 0) + 1) << index; }
U32 clear_bit(U32 a, U32 b) { return a & ~one_bit(b); }
U32 set_bit(U32 a, U32 b) { return a | one_bit(b); }
U32 invert_bit(U32 a, U32 b) { return a ^ one_bit(b); }
U32 extract_bit(U32 a, U32 b) { return a >> b & 1; }

U32 zero_if_zero(U32 a, U32 b) { return select(b.differs(0), a, 0); }
U32 zero_if_nonzero(U32 a, U32 b) { return select(b.equals(0), a, 0); }

template <unsigned Bits>
U32 extend_sign(U32 a) { return (a << (32 - Bits)).shift_right_signed(32 - Bits); }
U32 low_half(U32 a) { return a & 0xffff; }
U32 leading_zeros(U32 a) { return a.leading_zeros(); }
U32 reverse_bytes(U32 a) { return (a.rotate_right(8) & 0xff00'ff00) | (a.rotate_right(24) & 0x00ff'00ff); }
// clang-format on

U32 trailing_zeros(U32 a) {
    return ~(~a & (a - 1)).leading_zeros() + 33;
}

U32 count_ones(U32 a) {
    const U32 pairs = a - (a >> 1 & 0x5555'5555);
    const U32 nibbles = (pairs & 0x3333'3333) + (pairs >> 2 & 0x3333'3333);
    return ((nibbles + (nibbles >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

U32 or_within_bytes(U32 a) {
    const U32 top_bits = (((a & 0x7f7f'7f7f) + 0x7f7f'7f7f) | a) & 0x8080'8080;
    return (top_bits >> 7) * 0xff;
}

// clang-format off
constexpr auto zba = records({
    {"sh1add", "rd = 2 * ra + rb", format::r, {"0010000 bbbbb aaaaa 010 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<shift_and_add<1>>{}},
    {"sh2add", "rd = 4 * ra + rb", format::r, {"0010000 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<shift_and_add<2>>{}},
    {"sh3add", "rd = 8 * ra + rb", format::r, {"0010000 bbbbb aaaaa 110 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<shift_and_add<3>>{}},
});

constexpr auto zbb = records({
    {"clz",    "count leading zeros",         format::unary, {"0110000 00000 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<leading_zeros>{}},
    {"ctz",    "count trailing zeros",        format::unary, {"0110000 00001 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<trailing_zeros>{}},
    {"cpop",   "count ones",                  format::unary, {"0110000 00010 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<count_ones>{}},
    {"sext.b", "sign-extend a byte",          format::unary, {"0110000 00100 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<extend_sign<8>>{}},
    {"sext.h", "sign-extend a halfword",      format::unary, {"0110000 00101 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<extend_sign<16>>{}},
    {"orc.b",  "fill each byte that's not 0", format::unary, {"0010100 00111 aaaaa 101 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<or_within_bytes>{}},
    {"min",    "the lesser, signed",          format::r,     {"0000101 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<first_if<PZ_LESS_SIGNED>>{}},
    {"minu",   "the lesser, unsigned",        format::r,     {"0000101 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<first_if<PZ_LESS_UNSIGNED>>{}},
    {"max",    "the greater, signed",         format::r,     {"0000101 bbbbb aaaaa 110 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<first_if<PZ_AT_LEAST_SIGNED>>{}},
    {"maxu",   "the greater, unsigned",       format::r,     {"0000101 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<first_if<PZ_AT_LEAST_UNSIGNED>>{}},
});

constexpr auto zbb_without_zbkb = records({
    {"zext.h", "zero-extend a halfword", format::unary, {"0000100 00000 aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU, OfOne<low_half>{}},
});

constexpr auto zbb_or_zbkb = records({
    {"andn", "rd = ra AND NOT rb", format::r,     {"0100000 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_ALU,   OfTwo<with_inverse<PZ_AND>>{}},
    {"orn",  "rd = ra OR NOT rb",  format::r,     {"0100000 bbbbb aaaaa 110 ddddd 0110011"}, PZ_TIMING_ALU,   OfTwo<with_inverse<PZ_OR>>{}},
    {"xnor", "rd = ra XOR NOT rb", format::r,     {"0100000 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU,   OfTwo<with_inverse<PZ_XOR>>{}},
    {"rol",  "rotate left",        format::r,     {"0110000 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_SHIFT, OfTwo<rotate_left>{}},
    {"ror",  "rotate right",       format::r,     {"0110000 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_SHIFT, OnRegisters<PZ_ROTATE_RIGHT>{}},
    {"rori", "rotate right by i",  format::shift, {"0110000 iiiii aaaaa 101 ddddd 0010011"}, PZ_TIMING_SHIFT, OnImmediate<PZ_ROTATE_RIGHT>{}},
    {"rev8", "reverse the bytes",  format::unary, {"0110100 11000 aaaaa 101 ddddd 0010011"}, PZ_TIMING_ALU,   OfOne<reverse_bytes>{}},
});

constexpr auto zbs = records({
    {"bclr",  "clear bit rb",   format::r,     {"0100100 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<clear_bit>{}},
    {"bset",  "set bit rb",     format::r,     {"0010100 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<set_bit>{}},
    {"binv",  "invert bit rb",  format::r,     {"0110100 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<invert_bit>{}},
    {"bext",  "extract bit rb", format::r,     {"0100100 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<extract_bit>{}},
    {"bclri", "clear bit i",    format::shift, {"0100100 iiiii aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfTwo<clear_bit>{}},
    {"bseti", "set bit i",      format::shift, {"0010100 iiiii aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfTwo<set_bit>{}},
    {"binvi", "invert bit i",   format::shift, {"0110100 iiiii aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfTwo<invert_bit>{}},
    {"bexti", "extract bit i",  format::shift, {"0100100 iiiii aaaaa 101 ddddd 0010011"}, PZ_TIMING_ALU, OfTwo<extract_bit>{}},
});

constexpr auto zicond = records({
    {"czero.eqz", "rd = 0 if rb = 0, else ra",  format::r, {"0000111 bbbbb aaaaa 101 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<zero_if_zero>{}},
    {"czero.nez", "rd = 0 if rb != 0, else ra", format::r, {"0000111 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<zero_if_nonzero>{}},
});
// clang-format on

} // namespace

constexpr pz_extension address_generation = core_extension("zba", "rv32", zba);
constexpr pz_extension basic_bits = core_extension("zbb", "rv32", zbb);
constexpr pz_extension zero_extend_half = core_extension("zbb", "rv32", zbb_without_zbkb);
constexpr pz_extension logic_and_rotation = core_extension("zbb and zbkb", "rv32", zbb_or_zbkb);
constexpr pz_extension single_bits = core_extension("zbs", "rv32", zbs);
constexpr pz_extension conditional_zero = core_extension("zicond", "rv32", zicond);

} // namespace pzsim::rv32
