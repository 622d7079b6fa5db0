// Zkne, Zknd and Zknh: steps of AES and SHA-2.
#include "cipher_parts.hpp"
#include "extensions.hpp"
#include "formats.hpp"

namespace pzsim::rv32 {
namespace {

using namespace cipher_parts;
using operand::reg;

constexpr Format byte_select{"{d}, {a}, {b}, {i}",
                             {reg('d'), reg('a'), reg('b'), operand::number('i', PZ_OPERAND_UNSIGNED)}};

template <bool Decrypt, bool Mixes>
struct AesStep {
    void operator()(Builder& b, const Operands& op) const {
        const U32 byte = b.read(op.b) >> 8 * op.i & 0xff;
        const U32 substituted = substitute_byte(b, byte, Decrypt);
        b.write(op.d, b.read(op.a) ^ (Mixes ? mix(substituted, Decrypt) : substituted).rotate_right(32 - 8 * op.i));
    }
};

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
