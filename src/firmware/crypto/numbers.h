/* What the files of the library share about numbers. */
#pragma once

#include <pzsim/crypto.h>

static inline unsigned bit_at(const pz_word* a, size_t index) {
    return a[index / 32] >> index % 32 & 1;
}

/* The time of these three depends on their operands. */

static inline size_t bit_length(const pz_word* a, size_t words) {
    while (words > 0 && a[words - 1] == 0) words--;
    return words == 0 ? 0 : 32 * words - __builtin_clz(a[words - 1]);
}

static inline bool is_zero(const pz_word* a, size_t words) {
    while (words > 0 && a[words - 1] == 0) words--;
    return words == 0;
}

/* -1, 0 or 1. */
static inline int compare(const pz_word* a, const pz_word* b, size_t words) {
    while (words-- > 0)
        if (a[words] != b[words]) return a[words] < b[words] ? -1 : 1;
    return 0;
}

/* 2^exponent in Montgomery form. The exponent is public. */
void pz_fp_power_of_two(const pz_field* field, pz_word* out, size_t exponent);

/* Negates the upper half of an element of degree 2 or 4. */
void pz_fpk_conjugate(const pz_field* field, size_t degree, pz_word* out, const pz_word* a);
void pz_fpk_set_one(const pz_field* field, size_t degree, pz_word* out);
