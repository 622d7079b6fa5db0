/* Montgomery's arithmetic on pairs, in straight-line code. */
#include "pair.h"

void pz_pair_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    pair_add(field->modulus, out, a, b);
}

void pz_pair_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    pair_subtract(field->modulus, out, a, b);
}

/* Adds the multiple of the modulus that clears t0. The inverse is in `first`; that and `second` take turns to hold the
 * next constant. Afterwards a carry out of t2 is pending, `first` holds the modulus's upper limb, and `second` the limb
 * at `next`. */
#define CLEAR_LIMB(t0, t1, t2, first, second, next)                                                                    \
    pz_cr_load(second, modulus, 0);                                                                                    \
    pz_cr_mul(t0, first);                                                                                              \
    pz_mf_lo(QUOTIENT);                                                                                                \
    pz_cr_load(first, modulus, LIMB_BYTES);                                                                            \
    pz_cr_mul(QUOTIENT, second);                                                                                       \
    pz_mf_lo(second);                                                                                                  \
    pz_cr_add(t0, t0, second);                                                                                         \
    pz_mf_hi(second);                                                                                                  \
    pz_cr_addc(t1, t1, second);                                                                                        \
    pz_cr_load(second, next, 0);                                                                                       \
    pz_cr_mul(QUOTIENT, first);                                                                                        \
    pz_mf_hi(QUOTIENT);                                                                                                \
    pz_cr_addc(QUOTIENT, QUOTIENT, WIDE_ZERO);                                                                         \
    pz_mf_lo(t0);                                                                                                      \
    pz_cr_add(t1, t1, t0);                                                                                             \
    pz_cr_addc(t2, t2, QUOTIENT)

static void multiply_256(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    enum { QUOTIENT = WIDE_Y, TOP = WIDE0, M0 = WIDE_NEXT, M1 = WIDE_X };
    const pz_word* modulus = field->modulus;
    pair_product(a, b, field->inverse);
    CLEAR_LIMB(WIDE0, WIDE1, WIDE2, WIDE_NEXT, WIDE_X, field->inverse);
    pz_cr_addc(WIDE3, WIDE3, WIDE_ZERO);
    pz_cr_addc(TOP, WIDE_ZERO, WIDE_ZERO);
    CLEAR_LIMB(WIDE1, WIDE2, WIDE3, WIDE_X, WIDE_NEXT, modulus);

    pz_cr_less(WIDE_ZERO, TOP);
    pz_or_predicate();
    pz_cr_sub(M0, WIDE2, M0);
    pz_cr_subc(M1, WIDE3, M1);
    pz_or_predicate();
    pz_cond_mv(WIDE2, M0);
    pz_cond_mv(WIDE3, M1);
    STORE_PAIR(WIDE2, WIDE3, out);
}

const pz_arithmetic pz_pair_arithmetic = TUNED_ARITHMETIC(pz_zone_prepare, pz_pair_add, pz_pair_subtract, multiply_256);
