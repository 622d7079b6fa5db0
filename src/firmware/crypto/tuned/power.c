/* Powers by fixed windows, with a product for every window, also for one that is 0. */
#include "tuned.h"

/* In Montgomery form. `result` holds the base at first, and the exponent has no more bits than the modulus. */
static void raise_to(const pz_field* field, pz_word* result, const pz_word* exponent, unsigned window_bits,
                     bool is_secret) {
    const size_t words = field->words, rows = 1U << window_bits;
    PZ_NUMBER(powers, rows * words);
    PZ_NUMBER(selected, words);
    pz_fp_copy(field, powers, field->one);
    pz_fp_copy(field, powers + words, result);
    for (size_t i = 2; i < rows; i++)
        pz_fp_multiply(field, powers + i * words, powers + i / 2 * words, powers + (i + 1) / 2 * words);

    size_t low = (field->bits - 1) / window_bits * window_bits;
    pz_select_row(result, powers, words, words, rows, bits_at(exponent, low, window_bits, field->bits));
    while (low > 0) {
        low -= window_bits;
        for (unsigned i = 0; i < window_bits; i++) pz_fp_multiply(field, result, result, result);
        const unsigned window = bits_at(exponent, low, window_bits, field->bits);
        if (is_secret) pz_select_row(selected, powers, words, words, rows, window);
        pz_fp_multiply(field, result, result, is_secret ? selected : powers + window * words);
    }
}

void pz_modexp_tuned(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent,
                     unsigned window_bits) {
    PZ_NUMBER(result, field->words);
    pz_fp_enter(field, result, base);
    raise_to(field, result, exponent, window_bits, true);
    pz_fp_leave(field, out, result);
}

/* Fermat's a^(p - 2) grows with the cube of the length, and the binary algorithm with its square. */
void pz_fp_invert_tuned(const pz_field* field, pz_word* out, const pz_word* a) {
    if (field->words > PAIR_WORDS) {
        pz_fp_invert_secure(field, out, a);
        return;
    }
    static const PZ_NUMBER(two, PAIR_WORDS) = {2};
    PZ_NUMBER(exponent, PAIR_WORDS);
    pz_zone_subtract_integers(exponent, field->modulus, two, field->words);
    pz_fp_copy(field, out, a);
    raise_to(field, out, exponent, 4, false);
}
