// SHA-256, from FIPS 180-4. During the rounds sha0 to sha7 are a to h; before them they serve the message schedule.
#pragma once

#include "cipher_parts.hpp"
#include "registers.hpp"

namespace pzsim::lightweight {

inline void sha256_round(const Builder& builder, U32 word, U32 constant) {
    using cipher_parts::sigma;
    const auto read = [&](unsigned index) { return builder.read(sha(index)); };
    const U32 a = read(0), b = read(1), c = read(2), e = read(4);
    const U32 t1 = read(7) + sigma<6, 11, 25, true>(e) + ((e & read(5)) ^ (~e & read(6))) + constant + word;
    const U32 t2 = sigma<2, 13, 22, true>(a) + ((a & b) ^ (a & c) ^ (b & c));
    builder.write(sha(0), t1 + t2);
    for (unsigned index = 1; index < 8; ++index) builder.write(sha(index), index == 4 ? read(3) + t1 : read(index - 1));
}

// sha0 to sha6 hold W[t-1] to W[t-7], sha7 holds W[t-16], and `older` is W[t-15]. They move on to t + 1.
inline U32 sha256_schedule(const Builder& b, U32 older) {
    using cipher_parts::sigma;
    const U32 word =
        sigma<17, 19, 10, false>(b.read(sha(1))) + b.read(sha(6)) + sigma<7, 18, 3, false>(older) + b.read(sha(7));
    b.write(sha(0), word);
    for (unsigned index = 1; index < 7; ++index) b.write(sha(index), b.read(sha(index - 1)));
    b.write(sha(7), older);
    return word;
}

// clang-format off
inline constexpr auto sha256_instructions = records({
    {"sha256_round", "one round on a to h in sha0 to sha7, with the word ra and the constant rb", format::rr_sources,
     {"0000000 bbbbb aaaaa 011 00000 1011011", "1111 0110 aaaa bbbb 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { sha256_round(b, b.read(op.a), b.read(op.b)); }},
    {"sha256_schedule", "rd = W[t], from W[t-15] in ra, W[t-1] to W[t-7] in sha0 to sha6 and W[t-16] in sha7; these move on to t + 1", format::rr,
     {"0000001 00000 aaaaa 011 ddddd 1011011", "1111 0110 dddd aaaa 0001 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, sha256_schedule(b, b.read(op.a))); }},
    // The paper does not say how its registers are filled and read.
    {"mt_sha", "sd = ra", format::sr,
     {"0000010 00000 aaaaa 011 00ddd 1011011", "1111 0110 0ddd aaaa 0010 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(op.a)); }},
    {"mf_sha", "rd = sa", format::rs,
     {"0000011 00000 00aaa 011 ddddd 1011011", "1111 0110 dddd 0aaa 0011 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, b.read(op.a)); }},
});
// clang-format on

} // namespace pzsim::lightweight
