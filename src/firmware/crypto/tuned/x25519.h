/* X25519 of RFC 7748, around a ladder and a product that each unit supplies.
 * The field's elements are pairs, not in Montgomery form. A product takes any two pairs and gives one below p, so a sum
 * of two results, or a difference plus p, needs no reduction. */
#pragma once

#include "pair.h"

enum { A24 = 121665, PRIME_OFFSET = 19 };

typedef struct element {
    PZ_NUMBER(word, PAIR_WORDS);
} element;

static const element prime = {{-PRIME_OFFSET, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U >> 1}};

typedef struct x25519_unit {
    /* (x : z) = k (u : 1). From the highest down, bits 255 to 1 of `swaps` say where k's bit differs from the last. */
    void (*ladder)(element* x, element* z, const element* u, const element* swaps);
    /* out = a^(2^squarings) b */
    void (*square_and_multiply)(element* out, const element* a, unsigned squarings, const element* b);
} x25519_unit;

void pz_x25519_on(const x25519_unit* unit, uint8_t* out, const uint8_t* scalar, const uint8_t* u);

/* Puts a word, which may be secret, in a crypto register. */
#define SET_LIMB(target, word)                                                                                         \
    pz_cr_clear(target);                                                                                               \
    pz_mt_word(target, word, 0)

static inline void set_element(element* out, pz_word value) {
    SET_LIMB(0, value);
    pz_cr_clear(1);
    STORE_PAIR(0, 1, out);
}
