/* The Tate pairing for both embedding degrees, with signed digits, dedicated squarings and no precomputation. */
#include "../miller.h"
#include "jacobian.h"

#define HIGH(element) ((element) + words)

/* ---- Fp2 = Fp[u] and Fp4 = Fp2[v], as in extension_field.c ---- */

PZ_INLINE bool u_squared_is_minus_2(const pz_field* field) {
    return field->modulus[0] % 4 == 1;
}

PZ_INLINE void fp2_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    ADD(out, a, b);
    ADD(HIGH(out), HIGH(a), HIGH(b));
}

PZ_INLINE void fp2_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    SUB(out, a, b);
    SUB(HIGH(out), HIGH(a), HIGH(b));
}

/* out = a + u b, where u^2 = -2. `out` is not b. */
static void fp2_add_times_u(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    SUB(out, a, HIGH(b));
    SUB(out, out, HIGH(b));
    ADD(HIGH(out), HIGH(a), b);
}

static void fp2_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    PZ_NUMBER(sums, 2 * words);
    pz_word* highs = HIGH(sums);
    ADD(sums, a, HIGH(a));
    ADD(highs, b, HIGH(b));
    MUL(sums, sums, highs);
    MUL(highs, HIGH(a), HIGH(b));
    MUL(out, a, b);
    SUB(sums, sums, out);
    SUB(HIGH(out), sums, highs);
    SUB(out, out, highs);
    if (u_squared_is_minus_2(field)) SUB(out, out, highs);
}

/* Two products: (a0 + a1) (a0 + u^2 a1) is the lower half but for a multiple of a0 a1. */
static void fp2_square(const pz_field* field, pz_word* out, const pz_word* a) {
    const size_t words = field->words;
    PZ_NUMBER(sum, 2 * words);
    pz_word* difference = HIGH(sum);
    ADD(sum, a, HIGH(a));
    SUB(difference, a, HIGH(a));
    if (u_squared_is_minus_2(field)) SUB(difference, difference, HIGH(a));
    MUL(HIGH(out), a, HIGH(a));
    MUL(out, sum, difference);
    if (u_squared_is_minus_2(field)) ADD(out, out, HIGH(out));
    ADD(HIGH(out), HIGH(out), HIGH(out));
}

/* These three work in place, and `words` is the size of a half. */

static void fp4_multiply(const pz_field* field, pz_word* f, const pz_word* b) {
    const size_t words = 2 * field->words;
    PZ_NUMBER(sums, 2 * words);
    pz_word* highs = HIGH(sums);
    fp2_add(field, sums, f, HIGH(f));
    fp2_add(field, highs, b, HIGH(b));
    fp2_multiply(field, sums, sums, highs);
    fp2_multiply(field, highs, HIGH(f), HIGH(b));
    fp2_multiply(field, f, f, b);
    fp2_subtract(field, sums, sums, f);
    fp2_subtract(field, HIGH(f), sums, highs);
    fp2_add_times_u(field, f, f, highs);
}

static void fp4_square(const pz_field* field, pz_word* f) {
    const size_t words = 2 * field->words;
    PZ_NUMBER(sum, 2 * words);
    pz_word* other = HIGH(sum);
    fp2_add(field, sum, f, HIGH(f));
    fp2_add_times_u(field, other, f, HIGH(f));
    fp2_multiply(field, sum, sum, other);
    fp2_multiply(field, HIGH(f), f, HIGH(f));
    /* The lower half is sum - (1 + u) f0 f1. */
    fp2_add_times_u(field, other, HIGH(f), HIGH(f));
    fp2_subtract(field, f, sum, other);
    fp2_add(field, HIGH(f), HIGH(f), HIGH(f));
}

/* For f of norm 1, f0^2 = 1 + u f1^2 needs no product. */
static void fp4_square_unitary(const pz_field* field, pz_word* f) {
    const size_t words = 2 * field->words;
    PZ_NUMBER(high_squared, words);
    fp2_square(field, high_squared, HIGH(f));
    fp2_add(field, HIGH(f), HIGH(f), f);
    fp2_square(field, HIGH(f), HIGH(f));
    pz_word *t0 = high_squared, *t1 = t0 + field->words, *f1 = f + field->words;
    SUB(f, field->one, t1);
    SUB(f, f, t1);
    pz_fp_copy(field, f1, t0);
    fp2_subtract(field, HIGH(f), HIGH(f), f);
    fp2_subtract(field, HIGH(f), HIGH(f), high_squared);
    fp2_add_times_u(field, f, f, high_squared);
}

/* ---- The pairing ---- */

/* Digit i of a public number's non-adjacent form is bit i + 1 of three times it, less that bit of itself. */
typedef struct signed_digits {
    PZ_NUMBER(once, PZ_WORDS(258));
    PZ_NUMBER(thrice, PZ_WORDS(258));
    size_t count;
} signed_digits;

/* Requires: the number is below 2^256. */
static void recode(signed_digits* digits, const pz_word* number) {
    const size_t words = PZ_WORDS(258);
    pz_zone_clear(digits->once, words);
    pz_zone_copy(digits->once, number, PZ_WORDS(256));
    pz_zone_add_integers(digits->thrice, digits->once, digits->once, words);
    pz_zone_add_integers(digits->thrice, digits->thrice, digits->once, words);
    digits->count = bit_length(digits->thrice, words) - 1;
}

static int digit_at(const signed_digits* digits, size_t i) {
    return (int)bit_at(digits->thrice, i + 1) - (int)bit_at(digits->once, i + 1);
}

/* Multiplies f by the line through -t with the slope `slope` / Z, at Q. Factors from Fp don't change the pairing, so
 * the line is Y + 2 slope X + slope Z^2 qx + Z^3 qy g, where `q` holds qx = -2 x and qy = 2 y / g, and g is u or v. */
static void multiply_by_line(const pz_field* field, size_t degree, pz_word* f, const pz_word* t, const pz_word* slope,
                             const pz_word* q) {
    const size_t words = field->words, half = degree / 2 * words;
    PZ_NUMBER(line, 2 * half);
    ELEMENT(x_factor);
    ELEMENT(y_factor);
    MUL(y_factor, Z(t), Z(t));
    MUL(x_factor, y_factor, slope);
    MUL(y_factor, y_factor, Z(t));
    for (size_t i = 0; i < half; i += words) {
        MUL(line + i, x_factor, q + i);
        MUL(line + half + i, y_factor, q + half + i);
    }
    MUL(x_factor, slope, X(t));
    ADD(line, line, x_factor);
    ADD(line, line, x_factor);
    ADD(line, line, Y(t));
    degree == 2 ? fp2_multiply(field, f, f, line) : fp4_multiply(field, f, line);
}

/* It leaves out the last addition, whose line is vertical. `p` is affine. */
PAIRING_PART void miller_loop_tuned(const pz_pairing_curve* pairing, const pz_curve* curve, pz_word* f,
                                    const pz_word* p, const pz_word* q) {
    const pz_field* field = curve->field;
    const pz_point_formulas* formulas = formulas_for(field);
    const size_t words = field->words, degree = pairing->degree;
    PZ_NUMBER(t, POINT_ELEMENTS * words);
    PZ_NUMBER(minus_p, 2 * words);
    ELEMENT(slope);
    signed_digits order;
    recode(&order, pairing->order);
    point_from_affine(curve, t, p);
    pz_fp_copy(field, X(minus_p), X(p));
    pz_fp_negate(field, Y(minus_p), Y(p));
    pz_fpk_set_one(field, degree, f);
    for (size_t i = order.count - 1; i-- > 0;) {
        degree == 2 ? fp2_square(field, f, f) : fp4_square(field, f);
        formulas->twice(field, t, t, slope);
        multiply_by_line(field, degree, f, t, slope, q);
        const int digit = digit_at(&order, i);
        if (digit == 0 || i == 0) continue;
        formulas->add_affine(field, t, t, digit > 0 ? p : minus_p, slope);
        multiply_by_line(field, degree, f, t, slope, q);
    }
}

/* g^e0 (g^p)^e1 for g = f^(p^2 - 1), which has norm 1: its inverse is its conjugate. */
PAIRING_PART void final_exponentiation_tuned(const pz_pairing_curve* pairing, const pz_field* field, pz_word* f) {
    const size_t size = 4 * field->words;
    PZ_NUMBER(factors, 4 * size); /* g, g^p and their inverses */
    unitary_powers(pairing, field, factors, f, pz_fp_invert_tuned);
    signed_digits exponents[2];
    for (size_t n = 0; n < 2; n++) {
        recode(&exponents[n], pairing->exponent[n]);
        pz_fpk_conjugate(field, 4, factors + (2 + n) * size, factors + n * size);
    }
    pz_fpk_set_one(field, 4, f);
    for (size_t i = exponents[exponents[0].count < exponents[1].count].count; i-- > 0;) {
        fp4_square_unitary(field, f);
        for (size_t n = 0; n < 2; n++) {
            const int digit = digit_at(&exponents[n], i);
            if (digit != 0) fp4_multiply(field, f, factors + (digit > 0 ? n : 2 + n) * size);
        }
    }
}

/* From the twist to multiply_by_line's form. The untwisted point is (-x, u y), or (x / u, v y / u^2) for degree 4. */
static void enter_twist_point(const pz_field* field, size_t degree, pz_word* q, const pz_word* x, const pz_word* y) {
    const size_t words = field->words;
    if (degree == 2) {
        enter_affine(field, q, x, y);
        ADD(q, q, q);
        return;
    }
    /* u (x0 + x1 u) = -2 x1 + x0 u */
    pz_fp_enter(field, q, HIGH(x));
    pz_fp_times_minus_2(field, q, q);
    pz_fp_enter(field, HIGH(q), x);
    for (size_t i = 0; i < 2; i++) {
        pz_fp_enter(field, q + (2 + i) * words, y + i * words);
        pz_fp_negate(field, q + (2 + i) * words, q + (2 + i) * words);
    }
}

void pz_tate_tuned(const pz_pairing_curve* curve, const pz_arithmetic* arithmetic, pz_word* out, const pz_word* p_x,
                   const pz_word* p_y, const pz_word* q_x, const pz_word* q_y) {
    const size_t words = curve->words, degree = curve->degree;
    PZ_FIELD(field, arithmetic, curve->p, words);
    ELEMENT(a);
    PZ_NUMBER(p, 2 * words);
    PZ_NUMBER(q, degree * words);
    pz_fp_enter(field, a, curve->a);
    enter_affine(field, p, p_x, p_y);
    enter_twist_point(field, degree, q, q_x, q_y);
    miller_loop_tuned(curve, &(pz_curve){field, a}, out, p, q);
    degree == 2 ? final_exponentiation_k2(curve, field, out) : final_exponentiation_tuned(curve, field, out);
    for (size_t i = 0; i < degree; i++) pz_fp_leave(field, out + i * words, out + i * words);
}
