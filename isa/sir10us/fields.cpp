#include "fields.hpp"

#include <bit>
#include <utility>

namespace pzsim::sir10us {
namespace {

__extension__ using Half = unsigned __int128;

struct Number {
    Half high = 0, low = 0;

    static constexpr Number of(const Element& words) {
        const auto [low, high] = std::bit_cast<std::array<Half, 2>>(words);
        return {high & ((Half{1} << (PZ_B233_BITS - 128)) - 1), low};
    }
    Element words() const { return std::bit_cast<Element>(std::array{low, high}); }

    bool bit(unsigned n) const { return ((n < 128 ? low >> n : high >> (n - 128)) & 1) != 0; }
    // By 1 to 127 bits.
    Number operator<<(unsigned count) const { return {high << count | low >> (128 - count), low << count}; }
    Number operator>>(unsigned count) const { return {high >> count, low >> count | high << (128 - count)}; }
    Number operator^(Number other) const { return {high ^ other.high, low ^ other.low}; }
    Number operator+(Number other) const {
        return {high + other.high + (low + other.low < low ? 1 : 0), low + other.low};
    }
    Number operator-(Number other) const { return {high - other.high - (low < other.low ? 1 : 0), low - other.low}; }
    bool operator<(Number other) const { return high != other.high ? high < other.high : low < other.low; }
    bool operator==(const Number&) const = default;
};

constexpr Number zero{}, one{0, 1};
constexpr Number polynomial{Half{1} << (PZ_B233_BITS - 128), Half{1} << 74 | 1};
const Number prime = Number::of(PZ_B233_ORDER);

// Of a number below 2p.
Number reduced(Number a) {
    return a < prime ? a : a - prime;
}

Number minus(Number a, Number b) {
    return reduced(a + prime - b);
}

// Times x^count, for a count of at most 4. What overflows is short enough to fold back at once.
Number shifted(Number a, unsigned count) {
    const Half top = a.high >> (PZ_B233_BITS - 128 - count);
    return Number::of((a << count).words()) ^ Number { 0, top << 74 | top };
}

// Finds 1/a modulo `modulus`, keeping u = x * a and v = y * a. `halve` and `subtract` are those of x and y.
Counted euclid(Number a, Number modulus, auto difference, auto halve, auto subtract) {
    Number u = a, v = modulus, x = one, y = zero;
    uint32_t steps = 0;
    for (; u != one && u != zero; ++steps) {
        if (!u.bit(0)) {
            u = u >> 1;
            x = halve(x);
            continue;
        }
        if (u < v) std::swap(u, v), std::swap(x, y);
        u = difference(u, v);
        x = subtract(x, y);
    }
    return {(u == one ? x : zero).words(), steps};
}

} // namespace

Element binary_sum(Element a, Element b) {
    return (Number::of(a) ^ Number::of(b)).words();
}

// Four bits of b at a time.
Element binary_product(Element a, Element b) {
    std::array<Number, 16> multiples{};
    for (size_t n = 1; n < multiples.size(); ++n)
        multiples[n] = n % 2 == 0 ? shifted(multiples[n / 2], 1) : multiples[n - 1] ^ Number::of(a);
    const Element digits = Number::of(b).words();
    Number product;
    for (unsigned n = (PZ_B233_BITS + 3) / 4; n-- > 0;)
        product = shifted(product, 4) ^ multiples[digits[n / 8] >> n % 8 * 4 & 15];
    return product.words();
}

Element binary_inverse(Element a) {
    const auto sum = [](Number x, Number y) { return x ^ y; };
    const auto halve = [](Number x) { return (x.bit(0) ? x ^ polynomial : x) >> 1; };
    return euclid(Number::of(a), polynomial, sum, halve, sum).value;
}

Counted prime_sum(Element a, Element b) {
    const Number sum = reduced(Number::of(a)) + reduced(Number::of(b));
    return {reduced(sum).words(), sum < prime ? 0U : 1U};
}

Element prime_difference(Element a, Element b) {
    return minus(reduced(Number::of(a)), reduced(Number::of(b))).words();
}

Element prime_product(Element a, Element b) {
    const Number factor = reduced(Number::of(a)), bits = Number::of(b);
    Number product;
    for (unsigned n = PZ_B233_BITS; n-- > 0;) product = reduced(reduced(product << 1) + (bits.bit(n) ? factor : zero));
    return product.words();
}

Counted prime_inverse(Element a) {
    const auto difference = [](Number u, Number v) { return u - v; };
    const auto halve = [](Number x) { return (x.bit(0) ? x + prime : x) >> 1; };
    return euclid(reduced(Number::of(a)), prime, difference, halve, minus);
}

} // namespace pzsim::sir10us
