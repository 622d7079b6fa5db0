/* Scalar multiplication on an elliptic curve. */
#include "formulas.h"
#include "limbs.h"

static void set_infinity(const pz_field* field, pz_word* point) {
    field->arithmetic->clear(point, 3 * field->words);
}

/* To ordinary affine coordinates. */
static void leave_point(const pz_field* field, pz_word* x, pz_word* y, const pz_word* point, pz_unary* invert) {
    invert(field, y, Z(point));
    MUL(x, y, y);
    MUL(y, y, x);
    MUL(x, x, X(point));
    MUL(y, y, Y(point));
    pz_fp_leave(field, x, x);
    pz_fp_leave(field, y, y);
}

/* sum += point, for any sum and a finite point. */
static void accumulate(const pz_curve* curve, pz_word* sum, const pz_word* point) {
    const pz_field* field = curve->field;
    if (is_zero(Z(sum), field->words)) {
        field->arithmetic->copy(sum, point, 3 * field->words);
        return;
    }
    pz_point_add(curve, sum, sum, point, NULL);
    if (is_zero(Z(sum), field->words) && is_zero(X(sum), field->words)) pz_point_double(curve, sum, point, NULL);
}

bool pz_ecmul_fast(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                   const pz_word* k, size_t k_bits) {
    const pz_field* field = curve->field;
    const pz_arithmetic* on = field->arithmetic;
    PZ_NUMBER(plus, 3 * field->words);
    PZ_NUMBER(minus, 3 * field->words);
    PZ_NUMBER(sum, 3 * field->words);
    enter_point(field, plus, x, y);
    on->copy(minus, plus, 3 * field->words);
    pz_fp_negate(field, Y(minus), Y(minus));

    /* Bit i of 3 k less bit i of k is digit i - 1 of k's non-adjacent form. */
    const size_t k_words = PZ_WORDS(k_bits + 2);
    PZ_NUMBER(once, k_words);
    PZ_NUMBER(thrice, k_words);
    on->clear(once, k_words);
    on->copy(once, k, PZ_WORDS(k_bits));
    on->add_integers(thrice, once, once, k_words);
    on->add_integers(thrice, thrice, once, k_words);

    set_infinity(field, sum);
    for (size_t i = bit_length(thrice, k_words); i-- > 1;) {
        pz_point_double(curve, sum, sum, NULL);
        if (bit_at(thrice, i) != bit_at(once, i)) accumulate(curve, sum, bit_at(thrice, i) ? plus : minus);
    }
    leave_point(field, out_x, out_y, sum, pz_fp_invert_fast);
    return is_zero(Z(sum), field->words);
}

/* high += low. They differ by the base point, so they are never equal, but either may be infinity. */
static void ladder_add(const pz_curve* curve, pz_word* high, const pz_word* low) {
    const pz_field* field = curve->field;
    const size_t point_words = 3 * field->words;
    PZ_NUMBER(sum, point_words);
    pz_point_add(curve, sum, low, high, NULL);
    test_zero(Z(low), field->words);
    choose(sum, high, sum, point_words);
    test_zero(Z(high), field->words);
    choose(high, low, sum, point_words);
}

bool pz_ecmul_secure(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                     const pz_word* k, size_t k_bits) {
    const pz_field* field = curve->field;
    const size_t point_words = 3 * field->words;
    /* n P and (n + 1) P, where n is the part of k read so far. */
    PZ_NUMBER(low, point_words);
    PZ_NUMBER(high, point_words);
    set_infinity(field, low);
    enter_point(field, high, x, y);
    for (size_t i = k_bits; i-- > 0;) {
        test_bit(k, i);
        swap_if(low, high, point_words);
        ladder_add(curve, high, low);
        pz_point_double(curve, low, low, NULL);
        test_bit(k, i);
        swap_if(low, high, point_words);
    }
    leave_point(field, out_x, out_y, low, pz_fp_invert_secure);
    test_zero(Z(low), field->words);
    return pz_read_predicate();
}
