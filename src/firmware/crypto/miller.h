/* The steps of Miller's loop in the BKLS algorithm. It runs over the order less one, and so leaves out the last
 * addition, whose line is vertical: the final exponentiation would remove that anyway. */
#pragma once

#include "formulas.h"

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
