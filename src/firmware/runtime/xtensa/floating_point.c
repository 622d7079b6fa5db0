/* The IEEE 754 operations that Debian's libgcc leaves to the ESP8266's ROM. They round to nearest, ties to even.
 *
 * Floats and doubles travel in integer registers, so the functions are declared on their bits. */
#include "../runtime.h"

#include <stdbool.h>

struct format {
    int fraction_bits, exponent_bits;
};
static const struct format binary32 = {23, 8}, binary64 = {52, 11};

/* A finite value is significand * 2^(exponent - TOP). The lowest bit also stands for all that were shifted out. */
enum { TOP = 62 };
struct number {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    bool negative;
    int exponent;
    uint64_t significand;
};
static const struct number not_a_number = {NOT_A_NUMBER, false, 0, 0};

static bool is_zero(struct number x) {
    return x.kind == FINITE && x.significand == 0;
}

static struct number shift_right(struct number x, int count) {
    const uint64_t kept = count < 64 ? x.significand >> count : 0;
    x.significand = kept | ((count < 64 ? kept << count : 0) != x.significand);
    x.exponent += count;
    return x;
}

/* Moves the highest set bit to TOP. */
static struct number normalise(struct number x) {
    if (x.significand == 0) return x;
    const int count = __builtin_clzll(x.significand) - (63 - TOP);
    if (count < 0) return shift_right(x, -count);
    x.significand <<= count;
    x.exponent -= count;
    return x;
}

static struct number unpack(struct format format, uint64_t bits) {
    const int all_ones = (1 << format.exponent_bits) - 1;
    const int biased = (int)(bits >> format.fraction_bits) & all_ones;
    const uint64_t hidden_bit = 1ULL << format.fraction_bits;
    struct number x = {FINITE, bits >> (format.fraction_bits + format.exponent_bits) != 0,
                       (biased == 0 ? 1 : biased) - all_ones / 2 + TOP - format.fraction_bits, bits & (hidden_bit - 1)};
    if (biased == all_ones) x.kind = x.significand == 0 ? INFINITE : NOT_A_NUMBER;
    if (biased != 0) x.significand |= hidden_bit;
    return normalise(x);
}

static uint64_t pack(struct format format, struct number x) {
    const int all_ones = (1 << format.exponent_bits) - 1;
    const int lowest_exponent = 1 - all_ones / 2;
    const uint64_t sign = (uint64_t)x.negative << (format.fraction_bits + format.exponent_bits);
    const uint64_t infinity = (uint64_t)all_ones << format.fraction_bits;
    if (x.kind == NOT_A_NUMBER) return infinity | 1ULL << (format.fraction_bits - 1);
    if (is_zero(x)) return sign;
    x = normalise(x);
    if (x.kind == INFINITE || x.exponent > all_ones / 2) return sign | infinity;
    if (x.exponent < lowest_exponent) x = shift_right(x, lowest_exponent - x.exponent);

    const int dropped = TOP - format.fraction_bits;
    const uint64_t rounded = (x.significand + (1ULL << (dropped - 1)) - 1 + (x.significand >> dropped & 1)) >> dropped;
    /* The hidden bit adds one to the exponent, and a carry out of the rounding adds another. */
    return sign | (((uint64_t)(x.exponent - lowest_exponent) << format.fraction_bits) + rounded);
}

static struct number add(struct number a, struct number b) {
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return not_a_number;
    if (a.kind == INFINITE) return b.kind == INFINITE && a.negative != b.negative ? not_a_number : a;
    if (b.kind == INFINITE) return b;
    /* Zero has a higher exponent than any other tiny number, so it must not set the scale. */
    if (is_zero(a)) a.exponent = b.exponent;
    if (is_zero(b)) b.exponent = a.exponent;
    if (a.exponent < b.exponent) a = shift_right(a, b.exponent - a.exponent);
    b = shift_right(b, a.exponent - b.exponent);
    if (a.negative == b.negative) return (struct number){FINITE, a.negative, a.exponent, a.significand + b.significand};
    if (a.significand < b.significand)
        return (struct number){FINITE, b.negative, a.exponent, b.significand - a.significand};
    return (struct number){FINITE, a.negative && a.significand != b.significand, a.exponent,
                           a.significand - b.significand};
}

static struct number subtract(struct number a, struct number b) {
    b.negative = !b.negative;
    return add(a, b);
}

static struct number multiply(struct number a, struct number b) {
    const bool negative = a.negative != b.negative;
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return not_a_number;
    if (a.kind == INFINITE || b.kind == INFINITE)
        return is_zero(a) || is_zero(b) ? not_a_number : (struct number){INFINITE, negative, 0, 0};
    const uint32_t a_low = (uint32_t)a.significand, a_high = (uint32_t)(a.significand >> 32);
    const uint32_t b_low = (uint32_t)b.significand, b_high = (uint32_t)(b.significand >> 32);
    const uint64_t low = (uint64_t)a_low * b_low;
    /* Both upper halves have 31 bits, so this sum fits. */
    const uint64_t middle = (uint64_t)a_low * b_high + (uint64_t)a_high * b_low + (low >> 32);
    const uint64_t high = (uint64_t)a_high * b_high + (middle >> 32);
    return (struct number){FINITE, negative, a.exponent + b.exponent + 64 - TOP,
                           high | ((uint32_t)(low | middle) != 0)};
}

static struct number divide(struct number a, struct number b) {
    const bool negative = a.negative != b.negative;
    if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER) return not_a_number;
    if ((a.kind == INFINITE && b.kind == INFINITE) || (is_zero(a) && is_zero(b))) return not_a_number;
    if (a.kind == INFINITE || is_zero(b)) return (struct number){INFINITE, negative, 0, 0};
    if (b.kind == INFINITE) return (struct number){FINITE, negative, 0, 0};
    uint64_t quotient = 0, remainder = a.significand;
    for (int bit = TOP; bit >= 0; --bit, remainder <<= 1) {
        quotient <<= 1;
        if (remainder < b.significand) continue;
        remainder -= b.significand;
        ++quotient;
    }
    return (struct number){FINITE, negative, a.exponent - b.exponent, quotient | (remainder != 0)};
}

static struct number from_integer(int64_t value) {
    return (struct number){FINITE, value < 0, TOP, (uint64_t)(value < 0 ? -value : value)};
}

/* Towards zero. C leaves the result undefined for a value that does not fit. */
static uint32_t to_integer(struct number x) {
    if (x.exponent < 0 || x.exponent > TOP) return 0;
    const uint32_t magnitude = (uint32_t)(x.significand >> (TOP - x.exponent));
    return x.negative ? -magnitude : magnitude;
}

#define BINARY(name, operation, width)                                                                                 \
    REPLACEABLE uint##width##_t name(uint##width##_t a, uint##width##_t b) {                                           \
        return pack(binary##width, operation(unpack(binary##width, a), unpack(binary##width, b)));                     \
    }
#define CONVERSION(name, from, to, result)                                                                             \
    REPLACEABLE to name(from a) {                                                                                      \
        return result;                                                                                                 \
    }

BINARY(__addsf3, add, 32)
BINARY(__subsf3, subtract, 32)
BINARY(__mulsf3, multiply, 32)
BINARY(__adddf3, add, 64)
BINARY(__subdf3, subtract, 64)
BINARY(__muldf3, multiply, 64)
BINARY(__divdf3, divide, 64)
CONVERSION(__extendsfdf2, uint32_t, uint64_t, pack(binary64, unpack(binary32, a)))
CONVERSION(__truncdfsf2, uint64_t, uint32_t, pack(binary32, unpack(binary64, a)))
CONVERSION(__floatsisf, int32_t, uint32_t, pack(binary32, from_integer(a)))
CONVERSION(__floatunsisf, uint32_t, uint32_t, pack(binary32, from_integer(a)))
CONVERSION(__floatsidf, int32_t, uint64_t, pack(binary64, from_integer(a)))
CONVERSION(__floatunsidf, uint32_t, uint64_t, pack(binary64, from_integer(a)))
CONVERSION(__fixunssfsi, uint32_t, uint32_t, to_integer(unpack(binary32, a)))
CONVERSION(__fixdfsi, uint64_t, uint32_t, to_integer(unpack(binary64, a)))
CONVERSION(__fixunsdfsi, uint64_t, uint32_t, to_integer(unpack(binary64, a)))
