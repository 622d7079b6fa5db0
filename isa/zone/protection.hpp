// The eleven instructions of the paper's Tables 1 to 3: predicates, conditional moves and s-box addressing.
#pragma once

#include "wide_arithmetic.hpp"
#include <pzsim/zone_state.hpp>

namespace pzsim::zone {

template <unsigned EntryShift>
struct LookUp {
    void operator()(Builder& b, const Operands& op) const {
        const U32 bytes = b.read(sbox_in);
        b.write(op.d, b.read(op.a) + (bytes >> 24 << EntryShift));
        b.write(sbox_in, bytes << 8);
    }
};

// clang-format off
inline constexpr auto protection_instructions = records({
    {"set_predicate", "predicate = 1", format::none,
     {"0000000 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(predicate, 1); }},
    {"reset_predicate", "predicate = 0", format::none,
     {"0000001 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0001 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(predicate, 0); }},
    {"read_predicate", "rd = predicate", format::r,
     {"0000010 00000 00000 101 ddddd 0001011", "0101 0110 dddd 0000 0010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(predicate)); }},
    {"or_predicate", "predicate = predicate OR carry", format::none,
     {"0000010 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(predicate, b.read(predicate) | b.read(carry)); }},
    {"mf_creg2predicate", "predicate = cd[127]; cd = cd << 1", format::c,
     {"0000000 00000 00000 110 00ddd 0001011", "0111 0110 0ddd 0001 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U128 value = b.read128(op.d);
         b.write(predicate, low_word(value.high >> 63));
         b.write(op.d, shift_left(b, value, 1));
     }},
    {"cond_mv", "cd = ca if predicate is 1", format::cc,
     {"0000000 00000 00aaa 011 00ddd 0001011", "0110 0110 0ddd 0aaa 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         b.write(op.d, select(b.read(predicate), b.read128(op.a), b.read128(op.d)));
     }},
    {"cond_mv_c", "cd = ca if predicate is 0", format::cc,
     {"0000001 00000 00aaa 011 00ddd 0001011", "0110 0110 0ddd 0aaa 0001 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         b.write(op.d, select(b.read(predicate), b.read128(op.d), b.read128(op.a)));
     }},
    {"acc_carry", "predicate = carry OR carry2", format::none,
     {"0000011 00000 00000 111 00000 0001011", "0111 0110 0000 0000 0011 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands&) { b.write(predicate, b.read(carry) | b.read(carry2)); }},
    {"shlcr_2sbox_in", "sbox_in = cd[127:96]; cd = cd << 32", format::c,
     {"0000001 00000 00000 110 00ddd 0001011", "0111 0110 0ddd 0001 0001 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U128 value = b.read128(op.d);
         b.write(sbox_in, high_word(value.high));
         b.write(op.d, shift_left(b, value, 32));
     }},
    {"lookup_table_op", "rd = ra + sbox_in[31:24]; sbox_in = sbox_in << 8", format::rr,
     {"0000000 00000 aaaaa 101 ddddd 0001011", "0101 0110 dddd aaaa 0000 0000"}, PZ_TIMING_ALU, LookUp<0>{}},
    {"lookup_table_op_word", "rd = ra + 4 * sbox_in[31:24]; sbox_in = sbox_in << 8", format::rr,
     {"0000001 00000 aaaaa 101 ddddd 0001011", "0101 0110 dddd aaaa 0001 0000"}, PZ_TIMING_ALU, LookUp<2>{}},
});
// clang-format on

} // namespace pzsim::zone
