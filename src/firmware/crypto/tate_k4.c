/* The Tate pairing for embedding degree 4. A point (x, y) of the twist stands for (x / u, v y / u^2). */
#include "miller.h"

/* The line through `from`, with the slope `slope` / Z(to), at Q. Factors from Fp don't change the pairing, so it is
 * scaled by u^2 Z(from)^3 Z(to). `q` holds -u x and then y. */
static void line_at(const pz_field* field, pz_word* line, const pz_word* from, const pz_word* to, const pz_word* slope,
                    const pz_word* q) {
    const size_t words = field->words;
    ELEMENT(z_cubed);
    ELEMENT(t);
    MUL(z_cubed, Z(from), Z(from));
    MUL(z_cubed, z_cubed, Z(from));
    MUL(t, z_cubed, slope);
    MUL(line, t, q);
    MUL(line + words, t, q + words);
    MUL(t, z_cubed, Z(to));
    MUL(line + 2 * words, t, q + 2 * words);
    MUL(line + 3 * words, t, q + 3 * words);

    MUL(t, X(from), Z(from));
    MUL(t, t, slope);
    MUL(z_cubed, Y(from), Z(to));
    SUB(t, t, z_cubed);
    pz_fp_times_minus_2(field, t, t);
    ADD(line, line, t);
}

PAIRING_PART void miller_loop_k4(const pz_pairing_curve* pairing, const pz_curve* curve, pz_word* f, const pz_word* p,
                                 const pz_word* q) {
    const pz_field* field = curve->field;
    const size_t words = field->words;
    PZ_NUMBER(t, 3 * words);
    PZ_NUMBER(next, 3 * words);
    PZ_NUMBER(line, 4 * words);
    ELEMENT(slope);
    field->arithmetic->copy(t, p, 3 * words);
    pz_fpk_set_one(field, 4, f);
    for (miller_step step = before_first_step(pairing); next_step(&step);) {
        if (step.adds) {
            pz_point_add(curve, next, t, p, slope);
        } else {
            pz_point_double(curve, next, t, slope);
            pz_fpk_multiply(field, 4, f, f, f);
        }
        line_at(field, line, t, next, slope, q);
        pz_fpk_multiply(field, 4, f, f, line);
        field->arithmetic->copy(t, next, 3 * words);
    }
}

/* g^e0 (g^p)^e1 for g = f^(p^2 - 1), on one chain of squarings. */
PAIRING_PART void final_exponentiation_k4(const pz_pairing_curve* pairing, const pz_field* field, pz_word* f) {
    const size_t size = 4 * field->words;
    PZ_NUMBER(factors, 3 * size); /* g, g^p and their product */
    unitary_powers(pairing, field, factors, f, pz_fp_invert_secure);
    pz_fpk_multiply(field, 4, factors + 2 * size, factors, factors + size);

    pz_fpk_set_one(field, 4, f);
    for (size_t i = field->bits; i-- > 0;) {
        const unsigned bits = bit_at(pairing->exponent[0], i) + 2 * bit_at(pairing->exponent[1], i);
        pz_fpk_multiply(field, 4, f, f, f);
        if (bits != 0) pz_fpk_multiply(field, 4, f, f, factors + (bits - 1) * size);
    }
}

void pz_tate_k4(const pz_pairing_curve* curve, pz_word* out, const pz_word* p_x, const pz_word* p_y, const pz_word* q_x,
                const pz_word* q_y) {
    const size_t words = curve->words;
    PZ_FIELD(field, &pz_zone_arithmetic, curve->p, words);
    ELEMENT(a);
    PZ_NUMBER(p, 3 * words);
    PZ_NUMBER(q, 4 * words);
    pz_fp_enter(field, a, curve->a);
    enter_point(field, p, p_x, p_y);
    /* -u (x0 + x1 u) = 2 x1 - x0 u */
    pz_fp_enter(field, q, q_x + words);
    ADD(q, q, q);
    pz_fp_enter(field, q + words, q_x);
    pz_fp_negate(field, q + words, q + words);
    for (size_t i = 0; i < 2; i++) pz_fp_enter(field, q + (2 + i) * words, q_y + i * words);

    miller_loop_k4(curve, &(pz_curve){field, a}, out, p, q);
    final_exponentiation_k4(curve, field, out);
    for (size_t i = 0; i < 4; i++) pz_fp_leave(field, out + i * words, out + i * words);
}
