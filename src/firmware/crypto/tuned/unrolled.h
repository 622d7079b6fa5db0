/* Straight-line products for the usual lengths of curves and of RSA, from the including file's scan().
 * That file also defines UNROLLED_NAME, so that a profile tells its products from another's. */
#pragma once

#include "tuned.h"

#define UNROLLED_ARITHMETIC(bits)                                                                                      \
    static void UNROLLED_NAME(bits)(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {         \
        SQUARE_OR_MULTIPLY(field, out, a, b, (bits) / 128);                                                            \
    }                                                                                                                  \
    static const pz_arithmetic arithmetic_##bits =                                                                     \
        TUNED_ARITHMETIC(pz_zone_prepare, pz_long_add, pz_long_subtract, UNROLLED_NAME(bits))

UNROLLED_ARITHMETIC(384);
UNROLLED_ARITHMETIC(512);
UNROLLED_ARITHMETIC(640);
UNROLLED_ARITHMETIC(1024);
UNROLLED_ARITHMETIC(2048);

/* These two are apart, so that firmware links only the lengths that it asks for. */

static const pz_arithmetic* curve_length_or(const pz_arithmetic* other, size_t words) {
    switch (words) {
    case PZ_WORDS(384): return &arithmetic_384;
    case PZ_WORDS(512): return &arithmetic_512;
    case PZ_WORDS(640): return &arithmetic_640;
    default: return other;
    }
}

static const pz_arithmetic* rsa_length_or(const pz_arithmetic* other, size_t words) {
    return words == PZ_WORDS(1024) ? &arithmetic_1024 : words == PZ_WORDS(2048) ? &arithmetic_2048 : other;
}

/* Defines the two public arithmetics of a unit. Each hands a field on to the code for its length. */
#define PUBLIC_ARITHMETICS(usual, for_rsa, pair_arithmetic, long_multiply)                                             \
    static void prepare(pz_field* field) {                                                                             \
        field->arithmetic = curve_length_or(field->words == PAIR_WORDS ? &(pair_arithmetic) : &(usual), field->words); \
        pz_zone_prepare(field);                                                                                        \
    }                                                                                                                  \
    static void prepare_for_rsa(pz_field* field) {                                                                     \
        prepare(field);                                                                                                \
        field->arithmetic = rsa_length_or(field->arithmetic, field->words);                                            \
    }                                                                                                                  \
    const pz_arithmetic usual = TUNED_ARITHMETIC(prepare, pz_long_add, pz_long_subtract, long_multiply);               \
    const pz_arithmetic for_rsa = TUNED_ARITHMETIC(prepare_for_rsa, pz_long_add, pz_long_subtract, long_multiply)
