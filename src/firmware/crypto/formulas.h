/* Shorthand for long formulas over the `field` in scope. */
#pragma once

#include "numbers.h"

#define ELEMENT(name) PZ_NUMBER(name, field->words)
#define ADD(out, a, b) pz_fp_add(field, out, a, b)
#define SUB(out, a, b) pz_fp_subtract(field, out, a, b)
#define MUL(out, a, b) pz_fp_multiply(field, out, a, b)

/* The coordinates of a point. */
#define X(point) (point)
#define Y(point) ((point) + field->words)
#define Z(point) ((point) + 2 * field->words)

/* A point from ordinary affine coordinates. */
static inline void enter_point(const pz_field* field, pz_word* point, const pz_word* x, const pz_word* y) {
    pz_fp_enter(field, X(point), x);
    pz_fp_enter(field, Y(point), y);
    pz_fp_copy(field, Z(point), field->one);
}
