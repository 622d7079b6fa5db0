/* The Tate pairing for embedding degree 2 and a fixed P. A point (x, y) of the twist stands for (-x, u y).
 * Each precomputed line is a point's affine x and y, and the slope there. */
#include "miller.h"

#define SLOPE(line) ((line) + 2 * field->words)

void pz_tate_k2_precompute(const pz_pairing_curve* curve, pz_word* lines, const pz_word* p_x, const pz_word* p_y) {
    const size_t words = curve->words;
    PZ_FIELD(field, &pz_zone_arithmetic, curve->p, words);
    ELEMENT(a);
    ELEMENT(rise);
    ELEMENT(run);
    PZ_NUMBER(t, 3 * words);
    pz_fp_enter(field, a, curve->a);
    enter_point(field, t, p_x, p_y);

    const pz_word* p = lines;
    pz_word* line = lines;
    for (miller_step step = before_first_step(curve); next_step(&step); line += 3 * words) {
        field->arithmetic->copy(line, t, 2 * words);
        if (step.adds) {
            SUB(rise, Y(p), Y(t));
            SUB(run, X(p), X(t));
        } else {
            MUL(run, X(t), X(t));
            ADD(rise, run, run);
            ADD(rise, rise, run);
            ADD(rise, rise, a);
            ADD(run, Y(t), Y(t));
        }
        pz_fp_invert_fast(field, run, run);
        MUL(SLOPE(line), rise, run);

        MUL(X(t), SLOPE(line), SLOPE(line));
        SUB(X(t), X(t), X(line));
        SUB(X(t), X(t), X(step.adds ? p : line));
        SUB(run, X(line), X(t));
        MUL(run, run, SLOPE(line));
        SUB(Y(t), run, Y(line));
    }
}

PAIRING_PART void miller_loop_k2(const pz_pairing_curve* curve, const pz_field* field, pz_word* f, const pz_word* line,
                                 const pz_word* q) {
    const size_t words = field->words;
    PZ_NUMBER(value, 2 * words); /* slope (xq + x) - y + u yq */
    pz_fp_copy(field, value + words, Y(q));
    pz_fpk_set_one(field, 2, f);
    for (miller_step step = before_first_step(curve); next_step(&step); line += 3 * words) {
        if (!step.adds) pz_fpk_multiply(field, 2, f, f, f);
        ADD(value, X(q), X(line));
        MUL(value, value, SLOPE(line));
        SUB(value, value, Y(line));
        pz_fpk_multiply(field, 2, f, f, value);
    }
}

/* V(e) and V(e + 1), where V(n) = g^n + g^-n and V(1) is `trace`. The exponent is public. */
static void lucas_sequence(const pz_field* field, pz_word* v, pz_word* v_next, const pz_word* trace, const pz_word* e) {
    ELEMENT(two);
    ADD(two, field->one, field->one);
    pz_fp_copy(field, v, two);
    pz_fp_copy(field, v_next, trace);
    for (size_t i = bit_length(e, field->words); i-- > 0;) {
        pz_word *squared = bit_at(e, i) ? v_next : v, *other = bit_at(e, i) ? v : v_next;
        MUL(other, v, v_next);
        SUB(other, other, trace);
        MUL(squared, squared, squared);
        SUB(squared, squared, two);
    }
}

/* With f = x + u y, n = x^2 + y^2 and s = 2 x y, the power g = f^(p - 1) is (x^2 - y^2 - u s) / n. It has norm 1, so
 *   g^e = V(e) / 2 + u (2 V(e + 1) - V(1) V(e)) n / 4 s.
 * One inversion, of 2 n s, serves all three denominators. */
__attribute__((noipa)) void final_exponentiation_k2(const pz_pairing_curve* curve, const pz_field* field, pz_word* f) {
    pz_word *x = f, *y = f + field->words;
    ELEMENT(n);
    ELEMENT(s);
    ELEMENT(half);
    ELEMENT(inverse);
    ELEMENT(trace);
    MUL(s, x, y);
    ADD(s, s, s);
    MUL(x, x, x);
    MUL(y, y, y);
    ADD(n, x, y);
    MUL(half, n, s);
    ADD(inverse, half, half);
    pz_fp_invert_secure(field, inverse, inverse);
    MUL(half, half, inverse);

    SUB(trace, x, y);
    MUL(trace, trace, s);
    MUL(trace, trace, inverse);
    ADD(trace, trace, trace);
    ADD(trace, trace, trace);
    lucas_sequence(field, x, y, trace, curve->exponent[0]);

    MUL(x, x, half);
    MUL(trace, trace, x);
    SUB(y, y, trace);
    MUL(n, n, n);
    MUL(n, n, inverse);
    MUL(y, y, n);
}

void pz_tate_k2(const pz_pairing_curve* curve, pz_word* out, const pz_word* lines, const pz_word* q_x,
                const pz_word* q_y) {
    const size_t words = curve->words;
    PZ_FIELD(field, &pz_zone_arithmetic, curve->p, words);
    PZ_NUMBER(q, 2 * words);
    pz_fp_enter(field, X(q), q_x);
    pz_fp_enter(field, Y(q), q_y);
    miller_loop_k2(curve, field, out, lines, q);
    final_exponentiation_k2(curve, field, out);
    for (size_t i = 0; i < 2; i++) pz_fp_leave(field, out + i * words, out + i * words);
}
