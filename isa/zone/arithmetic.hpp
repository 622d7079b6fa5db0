// The zone's 128-bit adder, shifter and multiplier. The paper leaves these instructions out; they keep its limit of
// three operands.
#pragma once

#include "wide_arithmetic.hpp"
#include <pzsim/zone_state.hpp>

namespace pzsim::zone {

inline Sum<U128> subtract(const Builder& b, const Operands& op, Bit no_borrow) {
    return add_with_carry(b.read128(op.a), ~b.read128(op.b), no_borrow);
}

inline void write_sum(const Builder& b, Register target, const Sum<U128>& sum) {
    b.write(target, sum.value);
    b.write(carry, sum.carry);
}

inline void write_product(const Builder& b, const Operands& op, Register high, Register low) {
    const Product product = multiply(b, b.read128(op.a), b.read128(op.b));
    b.write(low, product.low);
    b.write(high, product.high);
}

// clang-format off
inline constexpr auto arithmetic_instructions = records({
    {"cr_add", "carry:cd = ca + cb", format::ccc,
     {"0000000 00bbb 00aaa 010 00ddd 0001011", "0000 0110 0ddd 0aaa 0bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         write_sum(b, op.d, add_with_carry(b.read128(op.a), b.read128(op.b), b.u32(0)));
     }},
    {"cr_addc", "carry:cd = ca + cb + carry", format::ccc,
     {"0000001 00bbb 00aaa 010 00ddd 0001011", "0000 0110 0ddd 0aaa 1bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         write_sum(b, op.d, add_with_carry(b.read128(op.a), b.read128(op.b), b.read(carry)));
     }},
    {"cr_sub", "cd = ca - cb; carry = 1 if nothing was borrowed", format::ccc,
     {"0000010 00bbb 00aaa 010 00ddd 0001011", "0000 0110 0ddd 1aaa 0bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { write_sum(b, op.d, subtract(b, op, b.u32(1))); }},
    {"cr_subc", "cd = ca - cb - (1 - carry); carry = 1 if nothing was borrowed", format::ccc,
     {"0000011 00bbb 00aaa 010 00ddd 0001011", "0000 0110 0ddd 1aaa 1bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { write_sum(b, op.d, subtract(b, op, b.read(carry))); }},
    {"cr_and", "cd = ca AND cb", format::ccc,
     {"0000100 00bbb 00aaa 010 00ddd 0001011", "0000 0110 1ddd 0aaa 0bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read128(op.a) & b.read128(op.b)); }},
    {"cr_or", "cd = ca OR cb", format::ccc,
     {"0000101 00bbb 00aaa 010 00ddd 0001011", "0000 0110 1ddd 0aaa 1bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read128(op.a) | b.read128(op.b)); }},
    {"cr_xor", "cd = ca XOR cb", format::ccc,
     {"0000110 00bbb 00aaa 010 00ddd 0001011", "0000 0110 1ddd 1aaa 0bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read128(op.a) ^ b.read128(op.b)); }},
    {"cr_not", "cd = NOT ca", format::cc,
     {"0000010 00000 00aaa 011 00ddd 0001011", "0110 0110 0ddd 0aaa 0010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, ~b.read128(op.a)); }},

    {"cr_equal", "predicate = 1 if ca = cb, else 0", format::cc_sources,
     {"0001000 00bbb 00aaa 010 00000 0001011", "0110 0110 0aaa 0bbb 1000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U128 difference = b.read128(op.a) ^ b.read128(op.b);
         b.write(predicate, (difference.low | difference.high).equals(0));
     }},
    {"cr_less", "predicate = 1 if ca < cb, unsigned, else 0", format::cc_sources,
     {"0001001 00bbb 00aaa 010 00000 0001011", "0110 0110 0aaa 0bbb 1001 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(predicate, subtract(b, op, b.u32(1)).carry ^ 1); }},

    {"cr_shl", "cd = ca << (rb mod 128)", format::ccr,
     {"0000000 bbbbb 00aaa 100 00ddd 0001011", "0011 0110 0ddd bbbb 0aaa 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, shift_left(b, b.read128(op.a), b.read(op.b))); }},
    {"cr_shr", "cd = ca >> (rb mod 128)", format::ccr,
     {"0000001 bbbbb 00aaa 100 00ddd 0001011", "0011 0110 1ddd bbbb 0aaa 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, shift_right(b, b.read128(op.a), b.read(op.b))); }},
    {"cr_shli", "cd = cd << i", format::ci,
     {"00001ii iiiii 00000 100 00ddd 0001011", "0100 0110 0ddd 0iii iiii 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, shift_left(b, b.read128(op.d), op.i)); }},
    {"cr_shri", "cd = cd >> i", format::ci,
     {"00010ii iiiii 00000 100 00ddd 0001011", "0100 0110 1ddd 0iii iiii 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, shift_right(b, b.read128(op.d), op.i)); }},
    {"cr_shr_carry", "cd:carry = carry:ca, a right shift by one through the carry", format::cc,
     {"0000011 00000 00aaa 011 00ddd 0001011", "0110 0110 0ddd 0aaa 0011 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U128 value = b.read128(op.a);
         const U128 half = shift_right(b, value, 1);
         write_sum(b, op.d, {{half.low, half.high | zero_extend(b.read(carry)) << 63}, low_word(value.low) & 1});
     }},

    {"cr_mul", "crypto_hi:crypto_lo = ca * cb", format::cc_sources,
     {"0001010 00bbb 00aaa 010 00000 0001011", "0110 0110 0aaa 0bbb 1010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { write_product(b, op, crypto_hi, crypto_lo); }, "multiplier"},
    {"cr_mul_temp", "temp(2i+1):temp(2i) = ca * cb, so that several products can be under way", format::icc,
     {"0000111 00bbb 00aaa 010 0000i 0001011", "0000 0110 100i 1aaa 1bbb 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         write_product(b, op, {Temporary, uint16_t(2 * op.i + 1)}, {Temporary, uint16_t(2 * op.i)});
     }, "multiplier"},
});
// clang-format on

} // namespace pzsim::zone
