/* The bodies of jacobian.h's formulas. The including file defines WORDS, and ADD, SUB, MUL and SQUARE over `field`. */
#pragma once

#include "jacobian.h"

#define NAME_COORDINATES(p, out)                                                                                       \
    const size_t words = WORDS;                                                                                        \
    const pz_word *x = (p), *y = x + words, *z = y + words, *w = z + words;                                            \
    pz_word *new_x = (out), *new_y = new_x + words, *new_z = new_y + words, *new_w = new_z + words

/* 4 products and 4 squares. Infinity and points of order two come out with Z = 0. */
static void point_twice(const pz_field* field, pz_word* out, const pz_word* p, pz_word* slope) {
    NAME_COORDINATES(p, out);
    PZ_NUMBER(s, WORDS);
    PZ_NUMBER(u, WORDS);
    SQUARE(s, x);
    ADD(slope, s, s);
    ADD(slope, slope, s);
    ADD(slope, slope, w);
    SQUARE(u, y);
    MUL(s, x, u);
    SQUARE(u, u);
    MUL(new_z, y, z);
    MUL(new_w, w, u);
    /* X' = slope^2 - 2 s, Y' = 2 slope (s - X') - u */
    SQUARE(new_x, slope);
    SUB(new_x, new_x, s);
    SUB(new_x, new_x, s);
    SUB(s, s, new_x);
    MUL(s, s, slope);
    ADD(s, s, s);
    SUB(new_y, s, u);
}

/* 10 products and 5 squares. The slope is `slope` / (`run` Z): the chord's, or the tangent's if there is no chord. */
static void point_add_affine(const pz_field* field, pz_word* out, const pz_word* p, const pz_word* affine,
                             pz_word* slope) {
    NAME_COORDINATES(p, out);
    PZ_NUMBER(chord, 2 * WORDS);
    PZ_NUMBER(x_sum, WORDS);
    PZ_NUMBER(t, WORDS);
    pz_word *run = chord, *rise = chord + words;
    SQUARE(t, z);
    MUL(x_sum, affine, t);
    MUL(t, t, z);
    MUL(rise, affine + words, t);
    SUB(rise, rise, y);
    SUB(run, x_sum, x);
    ADD(run, run, run);
    ADD(x_sum, x_sum, x);
    SQUARE(t, x);
    ADD(slope, t, t);
    ADD(slope, slope, t);
    ADD(slope, slope, w);
    test_zero(chord, 2 * words);
    choose(slope, slope, rise, words);
    choose(run, y, run, words);

    /* X' = slope^2 - x_sum run^2, Y' = 2 slope (X run^2 - X') - Y run^3 */
    MUL(new_z, z, run);
    SQUARE(t, run);
    MUL(run, run, t);
    MUL(run, run, y);
    MUL(x_sum, x_sum, t);
    MUL(rise, x, t);
    SQUARE(t, t);
    MUL(new_w, w, t);
    SQUARE(t, slope);
    SUB(new_x, t, x_sum);
    SUB(t, rise, new_x);
    MUL(t, t, slope);
    ADD(t, t, t);
    SUB(new_y, t, run);
}
