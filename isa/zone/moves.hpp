// Instructions that move data between the crypto registers, the special registers, the base registers and memory.
#pragma once

#include <pzsim/zone_state.hpp>

namespace pzsim::zone {

struct Move {
    void operator()(Builder& b, const Operands& op) const { b.write(op.d, b.read128(op.a)); }
};

// clang-format off
inline constexpr auto move_instructions = records({
    {"cr_load", "cd = the 16 bytes at ra + i, lowest first", format::load,
     {"0000iii i0000 aaaaa 000 00ddd 0001011", "0001 0110 0ddd aaaa iiii 0000"}, PZ_TIMING_LOAD,
     [](Builder& b, const Operands& op) { b.write(op.d, b.load128(b.read(op.a), op.i)); }},
    {"cr_store", "the 16 bytes at ra + i = cb, lowest first", format::store,
     {"0000iii 00bbb aaaaa 001 i0000 0001011", "0001 0110 1bbb aaaa iiii 0000"}, PZ_TIMING_STORE,
     [](Builder& b, const Operands& op) { b.store128(b.read(op.a), op.i, b.read128(op.b)); }},
    {"cr_move", "cd = ca", format::cc,
     {"0000100 00000 00aaa 011 00ddd 0001011", "0110 0110 0ddd 0aaa 0100 0000"}, PZ_TIMING_ALU, Move{}},
    {"cr_clear", "cd = 0", format::c,
     {"0000010 00000 00000 110 00ddd 0001011", "0111 0110 0ddd 0001 0010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, U128{b.u64(0), b.u64(0)}); }},

    {"mt_word", "word i of cd = ra; word 0 is the lowest", format::cri,
     {"0000100 000ii aaaaa 101 00ddd 0001011", "0010 0110 0ddd aaaa 00ii 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U64 half = b.read64(op.d, op.i / 2);
         const U32 word = b.read(op.a);
         b.write(op.d, op.i % 2 == 0 ? join(high_word(half), word) : join(word, low_word(half)), op.i / 2);
     }},
    {"mf_word", "rd = word i of ca", format::rci,
     {"0000101 000ii 00aaa 101 ddddd 0001011", "0010 0110 1aaa dddd 00ii 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, low_word(b.read64(op.a, op.i / 2) >> (op.i % 2 * 32))); }},

    {"mf_hi", "cd = crypto_hi", format::c,
     {"0000011 00000 00000 110 00ddd 0001011", "0111 0110 0ddd 0001 0011 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read128(crypto_hi)); }},
    {"mf_lo", "cd = crypto_lo", format::c,
     {"0000100 00000 00000 110 00ddd 0001011", "0111 0110 0ddd 0001 0100 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read128(crypto_lo)); }},
    {"mt_hi", "crypto_hi = ca", format::c_source,
     {"0000101 00000 00aaa 110 00000 0001011", "0111 0110 0aaa 0001 0101 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(crypto_hi, b.read128(op.a)); }},
    {"mt_lo", "crypto_lo = ca", format::c_source,
     {"0000110 00000 00aaa 110 00000 0001011", "0111 0110 0aaa 0001 0110 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(crypto_lo, b.read128(op.a)); }},
    {"mf_temp", "cd = the temporary ta", format::ct,
     {"0000101 00000 000aa 011 00ddd 0001011", "0110 0110 0ddd 00aa 0101 0000"}, PZ_TIMING_ALU, Move{}},
    {"mt_temp", "the temporary td = ca", format::tc,
     {"0000110 00000 00aaa 011 000dd 0001011", "0110 0110 00dd 0aaa 0110 0000"}, PZ_TIMING_ALU, Move{}},

    {"set_carry", "carry = 1", format::none,
     {"0000100 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0100 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(carry, 1); }},
    {"reset_carry", "carry = 0", format::none,
     {"0000101 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0101 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(carry, 0); }},
    {"swap_carry", "exchanges carry and carry2", format::none,
     {"0000110 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0110 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) {
         b.write(carry, b.read(carry2));
         b.write(carry2, b.read(carry));
     }},
    {"predicate2carry", "carry = predicate", format::none,
     {"0000111 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0111 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(carry, b.read(predicate)); }},
    {"read_carry", "rd = carry", format::r,
     {"0000011 00000 00000 101 ddddd 0001011", "0101 0110 dddd 0000 0011 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(carry)); }},
});
// clang-format on

} // namespace pzsim::zone
