// Zkne, Zknd and Zknh: steps of AES and SHA-2.
#include "extensions.hpp"
#include "formats.hpp"

#include <bit>

namespace pzsim::rv32 {
namespace {

using operand::reg;

constexpr Format byte_select{"{d}, {a}, {b}, {i}",
                             {reg('d'), reg('a'), reg('b'), operand::number('i', PZ_OPERAND_UNSIGNED)}};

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
constexpr ByteTable sbox = make_sbox(Decrypt);

// A tree of selections, so that no address depends on the byte.
U64 word_holding(const Builder& b, const uint64_t* words, unsigned count, U32 byte) {
    if (count == 1) return b.u64(*words);
    const U64 lower = word_holding(b, words, count / 2, byte);
    const U64 upper = word_holding(b, words + count / 2, count / 2, byte);
    return select((byte & 4 * count).differs(0), upper, lower);
}

U32 doubled(U32 byte) {
    return byte << 1 ^ (byte >> 7) * 0x11b;
}

// What one byte of a column adds to MixColumns or to its inverse.
U32 mix(U32 x1, bool decrypt) {
    const U32 x2 = doubled(x1);
    if (!decrypt) return x2 | x1 << 8 | x1 << 16 | (x2 ^ x1) << 24;
    const U32 x4 = doubled(x2);
    const U32 x8 = doubled(x4);
    const U32 x9 = x8 ^ x1;
    return (x8 ^ x4 ^ x2) | x9 << 8 | (x9 ^ x4) << 16 | (x9 ^ x2) << 24;
}

template <bool Decrypt, bool Mixes>
struct AesStep {
    void operator()(Builder& b, const Operands& op) const {
        const U32 byte = b.read(op.b) >> 8 * op.i & 0xff;
        const U32 substituted = low_word(word_holding(b, sbox<Decrypt>.data(), 32, byte) >> (byte << 3)) & 0xff;
        b.write(op.d, b.read(op.a) ^ (Mixes ? mix(substituted, Decrypt) : substituted).rotate_right(32 - 8 * op.i));
    }
};

template <unsigned First, unsigned Second, unsigned Third, bool ThirdRotates>
U32 sigma(U32 a) {
    return a.rotate_right(First) ^ a.rotate_right(Second) ^ (ThirdRotates ? a.rotate_right(Third) : a >> Third);
}

// The half of SHA-512's function that takes the place of `a`, where `b` is the other half of its argument. Only in the
// high half does a shift differ from a rotation.
template <unsigned First, unsigned Second, unsigned Third, bool ThirdRotates>
U32 wide_sigma(U32 a, U32 b) {
    const auto rotated = [whole = join(b, a)](unsigned count) { return low_word(whole.rotate_right(count)); };
    return rotated(First) ^ rotated(Second) ^ (ThirdRotates ? rotated(Third) : a >> Third);
}

// clang-format off
constexpr auto zkne = records({
    {"aes32esi",  "ra XOR the s-box of rb's byte i", byte_select, {"ii 10001 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, AesStep<false, false>{}},
    {"aes32esmi", "the same, with MixColumns",       byte_select, {"ii 10011 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, AesStep<false, true>{}},
});

constexpr auto zknd = records({
    {"aes32dsi",  "ra XOR the inverse s-box of rb's byte i", byte_select, {"ii 10101 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, AesStep<true, false>{}},
    {"aes32dsmi", "the same, with InvMixColumns",            byte_select, {"ii 10111 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, AesStep<true, true>{}},
});

constexpr auto zknh = records({
    {"sha256sum0",  "SHA-256's Sigma0",              format::unary, {"0001000 00000 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<sigma<2, 13, 22, true>>{}},
    {"sha256sum1",  "SHA-256's Sigma1",              format::unary, {"0001000 00001 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<sigma<6, 11, 25, true>>{}},
    {"sha256sig0",  "SHA-256's sigma0",              format::unary, {"0001000 00010 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<sigma<7, 18, 3, false>>{}},
    {"sha256sig1",  "SHA-256's sigma1",              format::unary, {"0001000 00011 aaaaa 001 ddddd 0010011"}, PZ_TIMING_ALU, OfOne<sigma<17, 19, 10, false>>{}},
    {"sha512sum0r", "half of SHA-512's Sigma0",      format::r,     {"0101000 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<28, 34, 39, true>>{}},
    {"sha512sum1r", "half of SHA-512's Sigma1",      format::r,     {"0101001 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<14, 18, 41, true>>{}},
    {"sha512sig0l", "low half of SHA-512's sigma0",  format::r,     {"0101010 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<1, 8, 7, true>>{}},
    {"sha512sig0h", "high half of SHA-512's sigma0", format::r,     {"0101110 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<1, 8, 7, false>>{}},
    {"sha512sig1l", "low half of SHA-512's sigma1",  format::r,     {"0101011 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<19, 61, 6, true>>{}},
    {"sha512sig1h", "high half of SHA-512's sigma1", format::r,     {"0101111 bbbbb aaaaa 000 ddddd 0110011"}, PZ_TIMING_ALU, OfTwo<wide_sigma<19, 61, 6, false>>{}},
});
// clang-format on

} // namespace

constexpr pz_extension aes_encryption = core_extension("zkne", "rv32", zkne);
constexpr pz_extension aes_decryption = core_extension("zknd", "rv32", zknd);
constexpr pz_extension sha2 = core_extension("zknh", "rv32", zknh);

} // namespace pzsim::rv32
