/* Loops over a number's limbs, in cr0 to cr2, most of them to choose on a secret without a branch. Field arithmetic
 * overwrites the predicate, so each test must come right before the moves that it governs. */
#pragma once

#include <pzsim/crypto.h>
#include <pzsim/zone.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their first argument. */
#define FOR_EACH_LIMB(i, words) for (size_t i = 0; i < (words); i += PZ_LIMB_WORDS)
#define FOR_EACH_LIMB_DOWN(limb, a, words)                                                                             \
    for (pz_word* limb = (a) + (words); limb != (a) && (limb -= PZ_LIMB_WORDS, true);)
/* NOLINTEND(bugprone-macro-parentheses) */

/* predicate = bit `index` of a. The index is public. */
static inline void test_bit(const pz_word* a, size_t index) {
    pz_cr_load(0, a + index / 128 * PZ_LIMB_WORDS, 0);
    pz_cr_shl(0, 0, 127 - index % 128);
    pz_mf_creg2predicate(0);
}

/* predicate = (a == 0) */
static inline void test_zero(const pz_word* a, size_t words) {
    pz_cr_clear(0);
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(1, a + i, 0);
        pz_cr_or(0, 0, 1);
    }
    pz_cr_clear(1);
    pz_cr_equal(0, 1);
}

/* out = predicate ? if_set : if_clear */
static inline void choose(pz_word* out, const pz_word* if_set, const pz_word* if_clear, size_t words) {
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, if_clear + i, 0);
        pz_cr_load(1, if_set + i, 0);
        pz_cond_mv(0, 1);
        pz_cr_store(0, out + i, 0);
    }
}

/* Loads a limb of a and of b into cr0 and cr1, exchanged if the predicate is set. */
static inline void load_swapped_if(const pz_word* a, const pz_word* b) {
    pz_cr_load(0, a, 0);
    pz_cr_load(1, b, 0);
    pz_cr_move(2, 0);
    pz_cond_mv(0, 1);
    pz_cond_mv(1, 2);
}

static inline void swap_if(pz_word* a, pz_word* b, size_t words) {
    FOR_EACH_LIMB(i, words) {
        load_swapped_if(a + i, b + i);
        pz_cr_store(0, a + i, 0);
        pz_cr_store(1, b + i, 0);
    }
}
