/* Fp2 and Fp4 as a tower: an element is low + high g, where g^2 is -1 or -2 for Fp2, and u for Fp4. */
#include "numbers.h"

void pz_fpk_add(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b) {
    for (size_t i = 0; i < degree * field->words; i += field->words) pz_fp_add(field, out + i, a + i, b + i);
}

void pz_fpk_subtract(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b) {
    for (size_t i = 0; i < degree * field->words; i += field->words) pz_fp_subtract(field, out + i, a + i, b + i);
}

void pz_fpk_conjugate(const pz_field* field, size_t degree, pz_word* out, const pz_word* a) {
    const size_t half = degree / 2 * field->words;
    field->arithmetic->copy(out, a, half);
    for (size_t i = half; i < 2 * half; i += field->words) pz_fp_negate(field, out + i, a + i);
}

void pz_fpk_set_one(const pz_field* field, size_t degree, pz_word* out) {
    field->arithmetic->clear(out, degree * field->words);
    pz_fp_copy(field, out, field->one);
}

/* out = a + g^2 b, on halves of an element of that degree. It overwrites b. */
static void add_times_g_squared(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, pz_word* b) {
    const size_t words = field->words;
    if (degree == 4) {
        add_times_g_squared(field, 2, out, a, b + words);
        pz_fp_add(field, out + words, a + words, b);
    } else if (field->modulus[0] % 4 == 3) {
        pz_fp_subtract(field, out, a, b);
    } else {
        pz_fp_times_minus_2(field, b, b);
        pz_fp_add(field, out, a, b);
    }
}

/* Karatsuba's three products. */
void pz_fpk_multiply(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b) {
    if (degree == 1) {
        pz_fp_multiply(field, out, a, b);
        return;
    }
    const size_t below = degree / 2, half = below * field->words;
    PZ_NUMBER(lows, half);
    PZ_NUMBER(highs, half);
    PZ_NUMBER(sums, half);
    pz_fpk_add(field, below, lows, a, a + half);
    pz_fpk_add(field, below, highs, b, b + half);
    pz_fpk_multiply(field, below, sums, lows, highs);
    pz_fpk_multiply(field, below, lows, a, b);
    pz_fpk_multiply(field, below, highs, a + half, b + half);
    pz_fpk_subtract(field, below, sums, sums, lows);
    pz_fpk_subtract(field, below, out + half, sums, highs);
    add_times_g_squared(field, degree, out, lows, highs);
}

/* The conjugate over the norm, which lies in the field below. */
void pz_fpk_invert(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, pz_unary* invert) {
    if (degree == 1) {
        invert(field, out, a);
        return;
    }
    const size_t below = degree / 2, half = below * field->words;
    PZ_NUMBER(conjugate, 2 * half);
    PZ_NUMBER(norm, half);
    PZ_NUMBER(highs, half);
    pz_fpk_conjugate(field, degree, conjugate, a);
    pz_fpk_multiply(field, below, norm, a, a);
    pz_fpk_multiply(field, below, highs, a + half, conjugate + half);
    add_times_g_squared(field, degree, norm, norm, highs);
    pz_fpk_invert(field, below, norm, norm, invert);
    pz_fpk_multiply(field, below, out, conjugate, norm);
    pz_fpk_multiply(field, below, out + half, conjugate + half, norm);
}
