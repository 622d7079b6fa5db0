// DES, from FIPS 46-3: eleven instructions that are only wiring, and the cipher function f.
// As there, bit 1 is a value's highest. A block or a key is two words, the first four bytes in ra.
#pragma once

#include "registers.hpp"

#include <map>
#include <span>

namespace pzsim::lightweight {

// For each bit of the result, the bit of the source that it takes.
template <size_t Bits>
using Wiring = std::array<uint8_t, Bits>;

// Each row of the initial permutation counts down by eight.
inline constexpr Wiring<64> initial = [] {
    constexpr std::array row_starts{58, 60, 62, 64, 57, 59, 61, 63};
    Wiring<64> wiring{};
    for (size_t n = 0; n < wiring.size(); ++n) wiring[n] = uint8_t(row_starts[n / 8] - n % 8 * 8);
    return wiring;
}();

inline constexpr Wiring<64> inverse_initial = [] {
    Wiring<64> wiring{};
    for (size_t n = 0; n < wiring.size(); ++n) wiring[initial[n] - 1] = uint8_t(n + 1);
    return wiring;
}();

// clang-format off
inline constexpr Wiring<56> choice_1{
    57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60, 52, 44, 36,
    63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21, 13, 5, 28, 20, 12, 4};
inline constexpr Wiring<48> choice_2{
    14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2,
    41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};
inline constexpr Wiring<32> after_sboxes{
    16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4, 25};

// A word is a row of the standard's table, with a hex digit for each column.
inline constexpr uint64_t des_sboxes[8][4]{
    {0xe4d12fb83a6c5907, 0x0f74e2d1a6cb9538, 0x41e8d62bfc973a50, 0xfc8249175b3ea06d},
    {0xf18e6b34972dc05a, 0x3d47f28ec01a69b5, 0x0e7ba4d158c6932f, 0xd8a13f42b67c05e9},
    {0xa09e63f51dc7b428, 0xd709346a285ecbf1, 0xd6498f30b12c5ae7, 0x1ad069874fe3b52c},
    {0x7de3069a1285bc4f, 0xd8b56f03472c1ae9, 0xa690cb7df13e5284, 0x3f06a1d8945bc72e},
    {0x2c417ab6853fd0e9, 0xeb2c47d150fa3986, 0x421bad78f9c5630e, 0xb8c71e2d6f09a453},
    {0xc1af92680d34e75b, 0xaf427c9561de0b38, 0x9ef528c3704a1db6, 0x432c95fabe17608d},
    {0x4b2ef08d3c975a61, 0xd0b7491ae35c2f86, 0x14bdc37eaf680592, 0x6bd814a7950fe23c},
    {0xd2846fb1a93e50c7, 0x1fd8a374c56b0e92, 0x7b419ce206adf358, 0x21e74a8dfc90356b}};
// clang-format on

// `lowest` is the number of the source's lowest bit. Bits that move equally far move together.
inline U32 rewire(const Builder& b, U64 source, unsigned lowest, std::span<const uint8_t> wiring) {
    std::map<unsigned, uint32_t> mask_by_rotation;
    for (size_t n = 0; n < wiring.size(); ++n) {
        const auto target = unsigned(wiring.size() - 1 - n);
        mask_by_rotation[(lowest - wiring[n] - target) % 64] |= 1U << target;
    }
    U32 result = b.u32(0);
    for (const auto& [rotation, mask] : mask_by_rotation)
        result = result | (low_word(source.rotate_right(rotation)) & mask);
    return result;
}

constexpr std::span<const uint8_t> half_of(std::span<const uint8_t> wiring, unsigned half) {
    return wiring.subspan(half * wiring.size() / 2, wiring.size() / 2);
}

template <const auto& Table, unsigned Half>
struct PermutePair {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, rewire(b, join(b.read(op.a), b.read(op.b)), 64, half_of(Table, Half)));
    }
};

// The first half of a round key comes from C alone, and the second from D.
template <unsigned Half>
struct ChooseKeyHalf {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, rewire(b, zero_extend(b.read(op.a)), 28 * (Half + 1), half_of(choice_2, Half)));
    }
};

template <unsigned Count>
struct Rotate28 {
    void operator()(Builder& b, const Operands& op) const {
        const U32 half = b.read(op.a) & 0xfff'ffff;
        b.write(op.d, (half << Count | half >> (28 - Count)) & 0xfff'ffff);
    }
};

inline U32 cipher_function(const Builder& b, U32 right, U64 key) {
    U32 substituted = b.u32(0);
    for (unsigned box = 0; box < 8; ++box) {
        // The expansion E gives each box its four bits, and the neighbour on either side.
        const U32 six = right.rotate_right((59 - 4 * box) % 32) ^ low_word(key >> (42 - 6 * box));
        const auto row_of_pair = [&](unsigned first) {
            return select(six & 1, b.u64(des_sboxes[box][first + 1]), b.u64(des_sboxes[box][first]));
        };
        const U64 row = select(six >> 5 & 1, row_of_pair(2), row_of_pair(0));
        substituted = substituted << 4 | low_word(row << ((six & 0x1e) << 1) >> 60);
    }
    return rewire(b, zero_extend(substituted), 32, after_sboxes);
}

// clang-format off
inline constexpr auto des_instructions = records({
    {"des_ip_left", "rd = the left half of IP(ra:rb)", format::rrr,
     {"0000000 bbbbb aaaaa 000 ddddd 1011011", "1000 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<initial, 0>{}},
    {"des_ip_right", "rd = the right half of IP(ra:rb)", format::rrr,
     {"0000001 bbbbb aaaaa 000 ddddd 1011011", "1001 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<initial, 1>{}},
    {"des_fp_left", "rd = the left half of the inverse of IP, of ra:rb", format::rrr,
     {"0000010 bbbbb aaaaa 000 ddddd 1011011", "1010 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<inverse_initial, 0>{}},
    {"des_fp_right", "rd = the right half of the inverse of IP, of ra:rb", format::rrr,
     {"0000011 bbbbb aaaaa 000 ddddd 1011011", "1011 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<inverse_initial, 1>{}},
    {"des_pc1_c", "rd = the 28 bits C of PC-1(ra:rb)", format::rrr,
     {"0000100 bbbbb aaaaa 000 ddddd 1011011", "1100 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<choice_1, 0>{}},
    {"des_pc1_d", "rd = the 28 bits D of PC-1(ra:rb)", format::rrr,
     {"0000101 bbbbb aaaaa 000 ddddd 1011011", "1101 0110 dddd aaaa bbbb 0000"}, PZ_TIMING_ALU, PermutePair<choice_1, 1>{}},
    {"des_rotate_1", "rd = ra[27:0] rotated left by 1", format::rr,
     {"0000000 00000 aaaaa 001 ddddd 1011011", "1110 0110 dddd aaaa 0000 0000"}, PZ_TIMING_ALU, Rotate28<1>{}},
    {"des_rotate_2", "rd = ra[27:0] rotated left by 2", format::rr,
     {"0000001 00000 aaaaa 001 ddddd 1011011", "1110 0110 dddd aaaa 0001 0000"}, PZ_TIMING_ALU, Rotate28<2>{}},
    {"des_pc2_c", "rd = the first 24 bits of PC-2, from C in ra", format::rr,
     {"0000010 00000 aaaaa 001 ddddd 1011011", "1110 0110 dddd aaaa 0010 0000"}, PZ_TIMING_ALU, ChooseKeyHalf<0>{}},
    {"des_pc2_d", "rd = the last 24 bits of PC-2, from D in ra", format::rr,
     {"0000011 00000 aaaaa 001 ddddd 1011011", "1110 0110 dddd aaaa 0011 0000"}, PZ_TIMING_ALU, ChooseKeyHalf<1>{}},
    {"des_join_key", "des_key = ra[23:0]:rb[23:0]", format::rr_sources,
     {"0000100 bbbbb aaaaa 001 00000 1011011", "1110 0110 aaaa bbbb 0100 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(des_key, join(b.read(op.a) & 0xff'ffff, b.read(op.b) << 8) >> 8); }},
    {"des_f", "rd = f(ra, des_key): expansion, key, S-boxes and P", format::rr,
     {"0000101 00000 aaaaa 001 ddddd 1011011", "1110 0110 dddd aaaa 0101 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, cipher_function(b, b.read(op.a), b.read64(des_key))); }},
});
// clang-format on

} // namespace pzsim::lightweight
