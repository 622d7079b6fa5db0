// The steps of AES and SHA-256 that several extensions have, as micro-ops.
#pragma once

#include <pzsim/builder.hpp>

#include <bit>

namespace pzsim::cipher_parts {

using namespace uop;

// Eight bytes to a word, lowest first.
using ByteTable = std::array<uint64_t, 32>;

// FIPS 197, 5.1.1: the inverse in GF(2^8), then an affine map. The powers of 3 give the inverses.
constexpr ByteTable make_sbox(bool backwards) {
    std::array<uint8_t, 256> powers{1};
    for (size_t n = 1; n < powers.size(); ++n)
        powers[n] = uint8_t(powers[n - 1] ^ powers[n - 1] << 1 ^ (powers[n - 1] >> 7) * 0x1b);
    ByteTable table{};
    for (size_t n = 0; n < powers.size(); ++n) {
        const uint8_t input = n == 255 ? 0 : powers[n];
        const uint8_t inverse = n == 255 ? 0 : powers[255 - n];
        uint8_t output = 0x63;
        for (int turn = 0; turn <= 4; ++turn) output ^= std::rotl(inverse, turn);
        const uint8_t index = backwards ? output : input;
        table[index / 8] |= uint64_t{backwards ? input : output} << index % 8 * 8;
    }
    return table;
}

template <bool Decrypt>
inline constexpr ByteTable sbox = make_sbox(Decrypt);

// A tree of selections, so that no address depends on the byte.
inline U64 word_holding(const Builder& b, const uint64_t* words, unsigned count, U32 byte) {
    if (count == 1) return b.u64(*words);
    const U64 lower = word_holding(b, words, count / 2, byte);
    const U64 upper = word_holding(b, words + count / 2, count / 2, byte);
    return select((byte & 4 * count).differs(0), upper, lower);
}

inline U32 substitute_byte(const Builder& b, U32 byte, bool backwards) {
    const ByteTable& table = backwards ? sbox<true> : sbox<false>;
    return low_word(word_holding(b, table.data(), table.size(), byte) >> (byte << 3)) & 0xff;
}

inline U32 doubled(U32 byte) {
    return byte << 1 ^ (byte >> 7) * 0x11b;
}

// What one byte of a column adds to MixColumns or to its inverse.
inline U32 mix(U32 x1, bool decrypt) {
    const U32 x2 = doubled(x1);
    if (!decrypt) return x2 | x1 << 8 | x1 << 16 | (x2 ^ x1) << 24;
    const U32 x4 = doubled(x2);
    const U32 x8 = doubled(x4);
    const U32 x9 = x8 ^ x1;
    return (x8 ^ x4 ^ x2) | x9 << 8 | (x9 ^ x4) << 16 | (x9 ^ x2) << 24;
}

template <unsigned First, unsigned Second, unsigned Third, bool ThirdRotates>
U32 sigma(U32 a) {
    return a.rotate_right(First) ^ a.rotate_right(Second) ^ (ThirdRotates ? a.rotate_right(Third) : a >> Third);
}

} // namespace pzsim::cipher_parts
