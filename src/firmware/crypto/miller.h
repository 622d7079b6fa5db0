/* What the pairings share. */
#pragma once

#include "formulas.h"

/* A step of Miller's loop in the BKLS algorithm. It runs over the order less one, and so leaves out the last addition,
 * whose line is vertical: the final exponentiation would remove that anyway. */
typedef struct miller_step {
    const pz_word* order;
    size_t bit;
    bool adds; /* or doubles */
} miller_step;

static inline miller_step before_first_step(const pz_pairing_curve* curve) {
    return (miller_step){curve->order, bit_length(curve->order, curve->words) - 1, true};
}

/* Returns false after the last. */
static inline bool next_step(miller_step* step) {
    if (step->bit == 0) return false;
    step->adds = !step->adds && bit_at(step->order, step->bit);
    if (!step->adds) step->bit--;
    return true;
}

/* The measurable parts of a pairing keep their names and their calls. */
#define PAIRING_PART static __attribute__((noipa))

void final_exponentiation_k2(const pz_pairing_curve* curve, const pz_field* field, pz_word* f);

/* a^p, from u^p = -u and v^p = frobenius v. */
static inline void apply_frobenius(const pz_pairing_curve* pairing, const pz_field* field, pz_word* out,
                                   const pz_word* a) {
    const size_t words = field->words;
    ELEMENT(factor);
    pz_fp_enter(field, factor, pairing->frobenius);
    pz_fpk_conjugate(field, 2, out, a);
    pz_fpk_conjugate(field, 2, out + 2 * words, a + 2 * words);
    for (size_t i = 2; i < 4; i++) MUL(out + i * words, out + i * words, factor);
}

/* For degree 4: `factors` gets g = f^(p^2 - 1), which is the conjugate over f, and then g^p. It overwrites f. */
static inline void unitary_powers(const pz_pairing_curve* pairing, const pz_field* field, pz_word* factors, pz_word* f,
                                  pz_unary* invert) {
    const size_t size = 4 * field->words;
    pz_fpk_invert(field, 4, factors, f, invert);
    pz_fpk_conjugate(field, 4, f, f);
    pz_fpk_multiply(field, 4, factors, factors, f);
    apply_frobenius(pairing, field, factors + size, factors);
}
