// A multiply-accumulate unit for the zone, in custom-0 on RV32. It adds no state and no multiplier: the accumulator is
// temp0:crypto_hi:crypto_lo, and every product goes through the zone's own multiplier.
#include "catalog.hpp"
#include "zone/wide_arithmetic.hpp"
#include <pzsim/zone_state.hpp>

#include <vector>

namespace pzsim::zone_mac {
namespace {

using namespace zone;

// A number in 64-bit parts, lowest first.
using Parts = std::vector<U64>;

constexpr std::array accumulator{crypto_lo, crypto_hi, Register{Temporary, 0}};

Parts read_parts(const Builder& b, const auto& registers) {
    Parts parts;
    for (const Register source : registers) parts.insert(parts.end(), {b.read64(source, 0), b.read64(source, 1)});
    return parts;
}

void write_parts(const Builder& b, const auto& registers, Parts parts) {
    parts.resize(2 * registers.size(), b.u64(0));
    for (size_t n = 0; n < parts.size(); ++n) b.write(registers[n / 2], parts[n], n % 2);
}

// As long as x; a carry out of it is lost.
Parts add(const Builder& b, Parts x, Parts y) {
    y.resize(x.size(), b.u64(0));
    Bit carried = b.u32(0);
    for (size_t n = 0; n < x.size(); ++n) {
        const auto sum = add_with_carry(x[n], y[n], carried);
        x[n] = sum.value;
        carried = sum.carry;
    }
    return x;
}

// One part longer than x.
Parts scale(const Builder& b, const Parts& x, U64 factor) {
    Parts lows, highs{b.u64(0)};
    for (const U64& part : x) {
        const U128 product = multiply_wide(part, factor);
        lows.push_back(product.low);
        highs.push_back(product.high);
    }
    return add(b, highs, lows);
}

void shift_out(const Builder& b, Register target, const Parts& value) {
    write_parts(b, std::array{target, accumulator[0], accumulator[1], accumulator[2]}, value);
}

// `Times` is how often the product is added, or 0 if it replaces the accumulator.
template <unsigned Times, bool ShiftsOut>
struct Accumulate {
    void operator()(Builder& b, const Operands& op) const {
        const auto [low, high] = multiply(b, b.read128(op.a), b.read128(op.b));
        const Parts product{low.low, low.high, high.low, high.high};
        Parts sum = Times == 0 ? product : read_parts(b, accumulator);
        for (unsigned n = 0; n != Times; ++n) sum = add(b, sum, product);
        ShiftsOut ? shift_out(b, op.d, sum) : write_parts(b, accumulator, sum);
    }
};

// Three short products, of 128, 128 and 35 bits by 33, and then a conditional subtraction.
void reduce(const Builder& b, const Operands& op) {
    const U64 c = zero_extend(b.read(op.b));
    const std::array result{op.d, op.a};
    const auto below_bit_255 = [](const Parts& x) { return Parts{x[0], x[1], x[2], x[3] & INT64_MAX}; };

    const Parts once = add(b, scale(b, read_parts(b, std::array{crypto_lo, crypto_hi}), c << 1), read_parts(b, result));
    Parts twice = add(b, below_bit_255(once), scale(b, {once[4] << 1 | once[3] >> 63}, c));
    const Parts raised = add(b, twice, {c});
    const Parts lowered = below_bit_255(raised);
    for (size_t n = 0; n < twice.size(); ++n) twice[n] = select(low_word(raised[3] >> 63), lowered[n], twice[n]);
    write_parts(b, result, twice);
}

// clang-format off
constexpr auto instructions = records({
    {"mac_mul", "acc = ca * cb, where acc is temp0:crypto_hi:crypto_lo", format::cc_sources,
     {"0100000 00bbb 00aaa 010 00000 0001011"}, PZ_TIMING_ALU, Accumulate<0, false>{}, "multiplier"},
    {"mac_mul_out", "acc:cd = ca * cb", format::ccc,
     {"0100001 00bbb 00aaa 010 00ddd 0001011"}, PZ_TIMING_ALU, Accumulate<0, true>{}, "multiplier"},
    {"mac_add", "acc = acc + ca * cb", format::cc_sources,
     {"0100010 00bbb 00aaa 010 00000 0001011"}, PZ_TIMING_ALU, Accumulate<1, false>{}, "multiplier"},
    {"mac_add_out", "acc:cd = acc + ca * cb", format::ccc,
     {"0100011 00bbb 00aaa 010 00ddd 0001011"}, PZ_TIMING_ALU, Accumulate<1, true>{}, "multiplier"},
    {"mac_twice", "acc = acc + 2 * ca * cb", format::cc_sources,
     {"0100100 00bbb 00aaa 010 00000 0001011"}, PZ_TIMING_ALU, Accumulate<2, false>{}, "multiplier"},
    {"mac_twice_out", "acc:cd = acc + 2 * ca * cb", format::ccc,
     {"0100101 00bbb 00aaa 010 00ddd 0001011"}, PZ_TIMING_ALU, Accumulate<2, true>{}, "multiplier"},
    {"mac_out", "acc:cd = acc, a right shift by one limb", format::c,
     {"0100110 00000 00000 010 00ddd 0001011"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { shift_out(b, op.d, read_parts(b, accumulator)); }},
    {"mac_low", "cd = the lowest limb of acc * ca, as for Montgomery's quotient", format::cc,
     {"0100111 00000 00aaa 010 00ddd 0001011"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { b.write(op.d, multiply(b, b.read128(crypto_lo), b.read128(op.a)).low); },
     "multiplier"},
    {"mac_reduce", "ca:cd = crypto_hi:crypto_lo:ca:cd modulo (2^255 - rb)", format::ccr,
     {"0101000 bbbbb 00aaa 010 00ddd 0001011"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) { reduce(b, op); }, "multiplier"},
});
// clang-format on

} // namespace

constexpr pz_extension extension = core_extension("zone_mac", "rv32", instructions, files);

} // namespace pzsim::zone_mac
