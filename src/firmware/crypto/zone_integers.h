/* The parts of pz_zone_arithmetic that the tuned arithmetics have too. */
#pragma once

#include <pzsim/crypto.h>

void pz_zone_prepare(pz_field* field);
pz_unary pz_zone_negate;
void pz_zone_clear(pz_word* out, size_t words);
void pz_zone_copy(pz_word* out, const pz_word* a, size_t words);
void pz_zone_add_integers(pz_word* out, const pz_word* a, const pz_word* b, size_t words);
void pz_zone_subtract_integers(pz_word* out, const pz_word* a, const pz_word* b, size_t words);
void pz_zone_shift_left(pz_word* a, unsigned count, size_t words);
void pz_zone_shift_right(pz_word* a, unsigned count, size_t words);

#define ZONE_COMMON_OPERATIONS                                                                                         \
    .limb_words = PZ_LIMB_WORDS, .negate = pz_zone_negate, .clear = pz_zone_clear, .copy = pz_zone_copy,               \
    .add_integers = pz_zone_add_integers, .subtract_integers = pz_zone_subtract_integers,                              \
    .shift_left = pz_zone_shift_left, .shift_right = pz_zone_shift_right
