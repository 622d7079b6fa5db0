/* Scalar multiplication by signed fixed windows. The table's points share one Z, which makes them affine points of an
 * isomorphic curve without an inversion. Any of them may be infinity, as the point's order may be small. */
#include "../formulas.h"
#include "jacobian.h"

enum { WINDOW_BITS = 5, ROWS = 1 << (WINDOW_BITS - 1) };

#define W(point) ((point) + 3 * field->words)

/* out = p + affine, for any p. `affine` is ignored, as infinity, unless the lowest bit of `is_finite` is set. */
static void add_any(const pz_curve* curve, pz_word* out, const pz_word* p, const pz_word* affine, pz_word is_finite) {
    const pz_field* field = curve->field;
    const size_t words = field->words;
    PZ_NUMBER(sum, POINT_ELEMENTS * words);
    ELEMENT(slope);
    formulas_for(field)->add_affine(field, sum, p, affine, slope);
    test_zero(Z(p), words);
    choose(sum, affine, sum, 2 * words);
    choose(Z(sum), field->one, Z(sum), words);
    choose(W(sum), curve->a, W(sum), words);
    test_lowest_bit(is_finite);
    choose(out, sum, p, POINT_ELEMENTS * words);
}

/* Row i - 1 gets i times the point in row 0. */
static void fill_table(const pz_curve* curve, pz_word* table) {
    const pz_field* field = curve->field;
    const size_t stride = POINT_ELEMENTS * field->words;
    ELEMENT(slope);
    for (size_t i = 2; i <= ROWS; i++) {
        pz_word* row = table + (i - 1) * stride;
        if (i % 2 == 0) {
            formulas_for(field)->twice(field, row, table + (i / 2 - 1) * stride, slope);
        } else {
            add_any(curve, row, row - stride, table, 1);
        }
    }
}

/* Scales each row's X and Y to the product of all the finite rows' Z, which goes to `common_z`.
 * Bit i of the result says whether i times the point is finite. */
static pz_word share_z(const pz_field* field, pz_word* table, pz_word* common_z) {
    const size_t words = field->words, stride = POINT_ELEMENTS * words;
    pz_word finite = 0;
    /* W is no longer needed, and gets the product of the Z before it. */
    pz_fp_copy(field, W(table), field->one);
    for (size_t i = 1; i <= ROWS; i++) {
        pz_word* row = table + (i - 1) * stride;
        test_zero(Z(row), words);
        finite |= (pz_read_predicate() ^ 1) << i;
        choose(Z(row), field->one, Z(row), words);
        if (i < ROWS) MUL(W(row + stride), W(row), Z(row));
    }
    pz_fp_copy(field, common_z, field->one);
    for (size_t i = ROWS; i-- > 0;) {
        pz_word *row = table + i * stride, *factor = W(row), *square = Z(row);
        MUL(factor, factor, common_z);
        MUL(common_z, common_z, Z(row));
        MUL(square, factor, factor);
        MUL(factor, factor, square);
        MUL(X(row), X(row), square);
        MUL(Y(row), Y(row), factor);
    }
    return finite;
}

/* Gets the multiple for Booth's digit at bit `low`, which is from -ROWS to ROWS. Returns the digit's magnitude. */
static unsigned look_up(const pz_field* field, pz_word* affine, const pz_word* table, const pz_word* k, size_t low,
                        size_t k_bits) {
    const size_t words = field->words;
    const unsigned bits =
        low == 0 ? bits_at(k, 0, WINDOW_BITS, k_bits) << 1 : bits_at(k, low - 1, WINDOW_BITS + 1, k_bits);
    const unsigned is_negative = bits >> WINDOW_BITS;
    const unsigned magnitude = ((bits ^ -is_negative) % (2 * ROWS) + 1) / 2;
    pz_select_row(affine, table, 2 * words, POINT_ELEMENTS * words, ROWS, (magnitude - 1) % ROWS);
    ELEMENT(minus_y);
    pz_fp_negate(field, minus_y, Y(affine));
    test_lowest_bit(is_negative);
    choose(Y(affine), minus_y, Y(affine), words);
    return magnitude;
}

/* To ordinary affine coordinates. It overwrites the point, but not its Z. */
static void leave_point(const pz_field* field, pz_word* x, pz_word* y, pz_word* point) {
    pz_word* inverse = W(point);
    ELEMENT(t);
    ADD(inverse, Z(point), Z(point));
    pz_fp_invert_tuned(field, inverse, inverse);
    ADD(t, inverse, inverse);
    MUL(t, t, t);
    MUL(X(point), X(point), t);
    MUL(t, t, inverse);
    MUL(Y(point), Y(point), t);
    pz_fp_leave(field, x, X(point));
    pz_fp_leave(field, y, Y(point));
}

bool pz_ecmul_tuned(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                    const pz_word* k, size_t k_bits) {
    const pz_field* field = curve->field;
    const pz_point_formulas* formulas = formulas_for(field);
    const size_t point_words = POINT_ELEMENTS * field->words;
    PZ_NUMBER(table, ROWS * point_words);
    PZ_NUMBER(sum, point_words);
    PZ_NUMBER(affine, 2 * field->words);
    ELEMENT(common_z);
    ELEMENT(scaled_a);
    ELEMENT(slope);
    enter_affine(field, affine, x, y);
    point_from_affine(curve, table, affine);
    fill_table(curve, table);
    const pz_word finite = share_z(field, table, common_z);
    MUL(scaled_a, common_z, common_z);
    MUL(scaled_a, scaled_a, scaled_a);
    MUL(scaled_a, scaled_a, curve->a);
    const pz_curve scaled = {field, scaled_a};

    /* The top window has room for a 0 above k, so its digit is not negative. */
    pz_zone_clear(sum, point_words);
    for (size_t low = k_bits / WINDOW_BITS * WINDOW_BITS;; low -= WINDOW_BITS) {
        const unsigned magnitude = look_up(field, affine, table, k, low, k_bits);
        add_any(&scaled, sum, sum, affine, finite >> magnitude);
        if (low == 0) break;
        for (unsigned i = 0; i < WINDOW_BITS; i++) formulas->twice(field, sum, sum, slope);
    }
    MUL(Z(sum), Z(sum), common_z);
    leave_point(field, out_x, out_y, sum);
    test_zero(Z(sum), field->words);
    return pz_read_predicate();
}
