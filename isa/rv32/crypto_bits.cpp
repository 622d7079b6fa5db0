// Zbc, Zbkb, Zbkc and Zbkx: carry-less multiplication and bit permutations.
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

// Exchanges the bits in `mask` with those `distance` above them.
U32 swap_bits(U32 a, uint32_t mask, uint32_t distance) {
    const U32 differing = (a ^ a >> distance) & mask;
    return a ^ differing ^ differing << distance;
}

U32 reverse_within_bytes(U32 a) {
    return swap_bits(swap_bits(swap_bits(a, 0x5555'5555, 1), 0x3333'3333, 2), 0x0f0f'0f0f, 4);
}

// In this order they interleave a word's halves, and backwards they part them again.
constexpr std::array<uint32_t, 4> shuffle_masks{0x0000'ff00, 0x00f0'00f0, 0x0c0c'0c0c, 0x2222'2222};

template <bool Backwards>
U32 shuffle(U32 a) {
    for (unsigned n = 0; n < 4; ++n) {
        const unsigned stage = Backwards ? 3 - n : n;
        a = swap_bits(a, shuffle_masks[stage], 8U >> stage);
    }
    return a;
}

template <unsigned Bits>
U32 pack(U32 a, U32 b) {
    constexpr uint32_t mask = (1U << Bits) - 1;
    return (a & mask) | (b & mask) << Bits;
}

// With only every fourth bit of each factor, an integer product's carries stay in the three bits between.
template <unsigned Shift>
U32 carryless_product(U32 a, U32 b) {
    const auto quarter = [](U32 of, unsigned phase) { return zero_extend(of & 0x1111'1111U << phase % 4); };
    const auto bits_at = [&](unsigned phase) {
        U64 sum = quarter(a, 0) * quarter(b, phase);
        for (unsigned n = 1; n < 4; ++n) sum = sum ^ quarter(a, n) * quarter(b, 4 + phase - n);
        return sum & uint64_t{0x1111'1111'1111'1111} << phase;
    };
    return low_word((bits_at(0) | bits_at(1) | bits_at(2) | bits_at(3)) >> Shift);
}

template <unsigned Bits>
U32 permute(U32 table, U32 indices) {
    constexpr uint32_t mask = (1U << Bits) - 1;
    U32 result = table & 0;
    for (unsigned place = 0; place < 32; place += Bits) {
        const U32 shift = (indices >> place & mask) * Bits;
        result = result | select(shift.less_unsigned(32), table >> shift & mask, 0) << place;
    }
    return result;
}

// clang-format off
constexpr auto zbkb = records({
    {"pack",  "join the low halfwords",       format::r,     {"0000100 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<pack<16>>{}},
    {"packh", "join the low bytes",           format::r,     {"0000100 bbbbb aaaaa 111 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<pack<8>>{}},
    {"brev8", "reverse each byte's bits",     format::unary, {"0110100 00111 aaaaa 101 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<reverse_within_bytes>{}},
    {"zip",   "interleave the halves",        format::unary, {"0000100 01111 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<shuffle<false>>{}},
    {"unzip", "gather the even and odd bits", format::unary, {"0000100 01111 aaaaa 101 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<shuffle<true>>{}},
});

constexpr auto zbc_or_zbkc = records({
    {"clmul",  "low word of the carry-less product",  format::r, {"0000101 bbbbb aaaaa 001 ddddd 0110011"}, PZ_TIMING_MULTIPLY, OfTwo<carryless_product<0>>{}},
    {"clmulh", "high word of the carry-less product", format::r, {"0000101 bbbbb aaaaa 011 ddddd 0110011"}, PZ_TIMING_MULTIPLY, OfTwo<carryless_product<32>>{}},
});

constexpr auto zbc = records({
    {"clmulr", "bits 62 to 31 of the carry-less product", format::r, {"0000101 bbbbb aaaaa 010 ddddd 0110011"}, PZ_TIMING_MULTIPLY, OfTwo<carryless_product<31>>{}},
});

constexpr auto zbkx = records({
    {"xperm4", "look up rb's nibbles in ra", format::r, {"0010100 bbbbb aaaaa 010 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<permute<4>>{}},
    {"xperm8", "look up rb's bytes in ra",   format::r, {"0010100 bbbbb aaaaa 100 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<permute<8>>{}},
});
// clang-format on

} // namespace

constexpr pz_extension packing = core_extension("zbkb", "rv32", zbkb);
constexpr pz_extension carryless_multiply = core_extension("zbc and zbkc", "rv32", zbc_or_zbkc);
constexpr pz_extension carryless_reversed = core_extension("zbc", "rv32", zbc);
constexpr pz_extension crossbar = core_extension("zbkx", "rv32", zbkx);

} // namespace pzsim::rv32
