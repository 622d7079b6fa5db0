// AES, from FIPS 197, on one row or one column of the state. Its first byte is a word's lowest.
#pragma once

#include "cipher_parts.hpp"
#include "registers.hpp"

namespace pzsim::lightweight {

// Applies `step` to each byte, and adds up the results, each turned to its byte's place.
inline U32 sum_over_bytes(const Builder& b, U32 word, const auto& step) {
    U32 sum = b.u32(0);
    for (unsigned place = 0; place < 32; place += 8) sum = sum ^ step(word >> place & 0xff).rotate_right(32 - place);
    return sum;
}

// clang-format off
inline constexpr auto aes_instructions = records({
    {"aes_sub_shift", "rd = SubBytes and ShiftRows of ra as row i; their inverses if j is 1", format::rrii,
     {"0000jii 00000 aaaaa 010 ddddd 1011011", "1110 0110 dddd aaaa 1jii 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const auto substitute = [&](U32 byte) { return cipher_parts::substitute_byte(b, byte, op.j != 0); };
         b.write(op.d, sum_over_bytes(b, b.read(op.a), substitute).rotate_right(op.j != 0 ? 32 - 8 * op.i : 8 * op.i));
     }},
    {"aes_mix", "rd = MixColumns of the column ra; its inverse if i is 1", format::rri,
     {"000100i 00000 aaaaa 010 ddddd 1011011", "1110 0110 dddd aaaa 011i 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         b.write(op.d, sum_over_bytes(b, b.read(op.a), [&](U32 byte) { return cipher_parts::mix(byte, op.i != 0); }));
     }},
});
// clang-format on

} // namespace pzsim::lightweight
