/* Setting up a field, and the operations that follow from its arithmetic. */
#include "numbers.h"

void pz_fp_power_of_two(const pz_field* field, pz_word* out, size_t exponent) {
    const pz_word bits = exponent;
    pz_fp_copy(field, out, field->one);
    for (size_t i = bit_length(&bits, 1); i-- > 0;) {
        if (bits >> i > 1) pz_fp_multiply(field, out, out, out);
        if (bit_at(&bits, i)) pz_fp_add(field, out, out, out);
    }
}

void pz_field_init(pz_field* field, const pz_arithmetic* arithmetic, const pz_word* modulus, size_t words,
                   pz_word* storage) {
    const size_t limb_mask = arithmetic->limb_words - 1;
    field->arithmetic = arithmetic;
    field->modulus = modulus;
    field->bits = bit_length(modulus, words);
    field->words = ((field->bits + 31) / 32 + limb_mask) & ~limb_mask;
    field->one = storage;
    field->r_squared = storage + field->words;
    arithmetic->prepare(field);

    /* The modulus's top bit alone is below the modulus; doubling takes it on to R. */
    const size_t top = field->bits - 1;
    arithmetic->clear(field->one, field->words);
    field->one[top / 32] = (pz_word)1 << top % 32;
    for (size_t i = top; i < 32 * field->words; i++) pz_fp_add(field, field->one, field->one, field->one);
    pz_fp_power_of_two(field, field->r_squared, 32 * field->words);
}

void pz_fp_enter(const pz_field* field, pz_word* out, const pz_word* a) {
    pz_fp_multiply(field, out, a, field->r_squared);
}

void pz_fp_leave(const pz_field* field, pz_word* out, const pz_word* a) {
    PZ_NUMBER(unit, field->words);
    field->arithmetic->clear(unit, field->words);
    unit[0] = 1;
    pz_fp_multiply(field, out, a, unit);
}

void pz_fp_times_minus_2(const pz_field* field, pz_word* out, const pz_word* a) {
    pz_fp_add(field, out, a, a);
    pz_fp_negate(field, out, out);
}
