/* A table look-up whose addresses don't depend on the index, so that it is safe in any memory. */
#include "tuned.h"

/* The bits of MATCH go to the predicate one by one, and only the wanted row's is set. */
enum { KEPT0, KEPT1, KEPT2, KEPT3, EVEN, ODD, MATCH, FIRST_MATCH };

#define LOAD_AND_KEEP_TWO(row, first, offset)                                                                          \
    pz_cr_load(EVEN, row, offset);                                                                                     \
    pz_cr_load(ODD, row, (offset) + LIMB_BYTES);                                                                       \
    pz_cond_mv(first, EVEN);                                                                                           \
    pz_cond_mv((first) + 1, ODD)

PZ_INLINE void keep_four_limbs(const pz_word* row) {
    pz_mf_creg2predicate(MATCH);
    LOAD_AND_KEEP_TWO(row, KEPT0, 0);
    LOAD_AND_KEEP_TWO(row, KEPT2, 2 * LIMB_BYTES);
}

PZ_INLINE void keep_one_limb(const pz_word* row) {
    pz_cr_load(EVEN, row, 0);
    pz_mf_creg2predicate(MATCH);
    pz_cond_mv(KEPT0, EVEN);
}

void pz_select_row(pz_word* out, const pz_word* table, size_t words, size_t stride, size_t rows, unsigned index) {
    const size_t table_words = rows * stride;
    pz_cr_clear(FIRST_MATCH);
    pz_mt_word(FIRST_MATCH, 1U << 31, 3);
    pz_cr_shr(FIRST_MATCH, FIRST_MATCH, index);
    for (; words >= 4 * PZ_LIMB_WORDS;
         words -= 4 * PZ_LIMB_WORDS, out += 4 * PZ_LIMB_WORDS, table += 4 * PZ_LIMB_WORDS) {
        pz_cr_move(MATCH, FIRST_MATCH);
        for (const pz_word* row = table; row != table + table_words; row += 2 * stride) {
            keep_four_limbs(row);
            keep_four_limbs(row + stride);
        }
        pz_cr_store(KEPT0, out, 0);
        pz_cr_store(KEPT1, out, LIMB_BYTES);
        pz_cr_store(KEPT2, out, 2 * LIMB_BYTES);
        pz_cr_store(KEPT3, out, 3 * LIMB_BYTES);
    }
    FOR_EACH_LIMB(i, words) {
        pz_cr_move(MATCH, FIRST_MATCH);
        for (const pz_word* row = table + i; row != table + i + table_words; row += 2 * stride) {
            keep_one_limb(row);
            keep_one_limb(row + stride);
        }
        pz_cr_store(KEPT0, out + i, 0);
    }
}
