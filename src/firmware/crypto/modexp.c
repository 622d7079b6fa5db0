/* Modular exponentiation. */
#include "limbs.h"
#include "numbers.h"

/* The bits from `low` up to, but not including, `high`. */
static unsigned window_at(const pz_word* exponent, size_t low, size_t high) {
    unsigned window = 0;
    while (high-- > low) window = 2 * window + bit_at(exponent, high);
    return window;
}

void pz_modexp_fast(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent,
                    unsigned window_bits) {
    const size_t words = field->words, entries = (1U << window_bits) - 1;
    PZ_NUMBER(powers, entries * words); /* base^1 to base^entries */
    PZ_NUMBER(result, words);
    pz_fp_enter(field, powers, base);
    for (size_t i = 1; i < entries; i++) pz_fp_multiply(field, powers + i * words, powers + (i - 1) * words, powers);

    pz_fp_copy(field, result, field->one);
    const size_t bits = bit_length(exponent, words);
    for (size_t high = bits, low; high > 0; high = low) {
        low = high > window_bits ? high - window_bits : 0;
        for (size_t i = low; i < high && high < bits; i++) pz_fp_multiply(field, result, result, result);
        const unsigned window = window_at(exponent, low, high);
        if (window != 0) pz_fp_multiply(field, result, result, powers + (window - 1) * words);
    }
    pz_fp_leave(field, out, result);
}

void pz_modexp_secure(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent) {
    const size_t words = field->words;
    /* base^n and base^(n + 1), where n is the part of the exponent read so far. */
    PZ_NUMBER(low, words);
    PZ_NUMBER(high, words);
    pz_fp_copy(field, low, field->one);
    pz_fp_enter(field, high, base);
    for (size_t i = field->bits; i-- > 0;) {
        test_bit(exponent, i);
        swap_if(low, high, words);
        pz_fp_multiply(field, high, low, high);
        pz_fp_multiply(field, low, low, low);
        test_bit(exponent, i);
        swap_if(low, high, words);
    }
    pz_fp_leave(field, out, low);
}
