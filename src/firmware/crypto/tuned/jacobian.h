/* Points in modified Jacobian coordinates, for any curve. X, Y, Z and W in a row stand for (X / Z^2, Y / 2 Z^3), with
 * W = a Z^4. Z = 0 is infinity. An affine point is x and 2 y in a row. */
#pragma once

#include "tuned.h"

enum { POINT_ELEMENTS = 4 };

/* `out` may be `p`, and `slope` gets the line's slope times the new Z. The addition is right for any two points but
 * infinity, equal and opposite ones included. */
typedef struct pz_point_formulas {
    void (*twice)(const pz_field* field, pz_word* out, const pz_word* p, pz_word* slope);
    void (*add_affine)(const pz_field* field, pz_word* out, const pz_word* p, const pz_word* affine, pz_word* slope);
} pz_point_formulas;

extern const pz_point_formulas pz_general_formulas, pz_mac_pair_formulas;

static inline const pz_point_formulas* formulas_for(const pz_field* field __attribute__((unused))) {
#ifdef __riscv
    if (field->arithmetic == &pz_mac_pair_arithmetic) return &pz_mac_pair_formulas;
#endif
    return &pz_general_formulas;
}

static inline void point_from_affine(const pz_curve* curve, pz_word* point, const pz_word* affine) {
    const size_t words = curve->field->words;
    pz_zone_copy(point, affine, 2 * words);
    pz_zone_copy(point + 2 * words, curve->field->one, words);
    pz_zone_copy(point + 3 * words, curve->a, words);
}

/* From ordinary numbers. */
static inline void enter_affine(const pz_field* field, pz_word* affine, const pz_word* x, const pz_word* y) {
    pz_word* twice_y = affine + field->words;
    pz_fp_enter(field, affine, x);
    pz_fp_enter(field, twice_y, y);
    pz_fp_add(field, twice_y, twice_y, twice_y);
}
