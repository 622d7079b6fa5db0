/* Arithmetic on pairs with the zone's own instructions. Operands are read before the result is written.
 *
 * A load holds the scratchpad's port while the next instruction waits, unless that is a multiplication. So where it
 * can, a load stands just before the multiplication that precedes its use. */
#pragma once

#include "tuned.h"

#define LOAD_PAIR(low, high, address)                                                                                  \
    pz_cr_load(low, address, 0);                                                                                       \
    pz_cr_load(high, address, LIMB_BYTES)
#define STORE_PAIR(low, high, address)                                                                                 \
    pz_cr_store(low, address, 0);                                                                                      \
    pz_cr_store(high, address, LIMB_BYTES)

PZ_INLINE void pair_add(const pz_word* modulus, pz_word* out, const pz_word* a, const pz_word* b) {
    enum { A0, A1, B0, B1, M0, M1 };
    LOAD_PAIR(A0, A1, a);
    LOAD_PAIR(B0, B1, b);
    LOAD_PAIR(M0, M1, modulus);
    pz_cr_add(A0, A0, B0);
    pz_cr_addc(A1, A1, B1);
    pz_swap_carry();
    pz_cr_sub(B0, A0, M0);
    pz_cr_subc(B1, A1, M1);
    pz_acc_carry();
    pz_cond_mv(A0, B0);
    pz_cond_mv(A1, B1);
    STORE_PAIR(A0, A1, out);
}

PZ_INLINE void pair_subtract(const pz_word* modulus, pz_word* out, const pz_word* a, const pz_word* b) {
    enum { A0, A1, B0, B1, M0, M1, BORROWED };
    LOAD_PAIR(A0, A1, a);
    LOAD_PAIR(B0, B1, b);
    LOAD_PAIR(M0, M1, modulus);
    pz_cr_sub(A0, A0, B0);
    pz_cr_subc(A1, A1, B1);
    pz_cr_subc(BORROWED, M0, M0);
    pz_cr_and(M0, M0, BORROWED);
    pz_cr_and(M1, M1, BORROWED);
    pz_cr_add(A0, A0, M0);
    pz_cr_addc(A1, A1, M1);
    STORE_PAIR(A0, A1, out);
}

/* Where pair_product leaves its four limbs, a zero, and the first limb at `next`. The other two registers are free. */
enum { WIDE0, WIDE1, WIDE2, WIDE3, WIDE_ZERO, WIDE_NEXT, WIDE_X, WIDE_Y };

/* Three products if a and b are one object, and otherwise four. */
PZ_INLINE void pair_product(const pz_word* a, const pz_word* b, const void* next) {
    enum { A0 = WIDE_X, A1 = WIDE_Y, B0 = WIDE_ZERO, B1 = WIDE3, LOW = WIDE_X, HIGH = WIDE_Y };
    pz_cr_load(A0, a, 0);
    if (a == b) {
        pz_cr_clear(WIDE_ZERO);
        pz_cr_load(A1, a, LIMB_BYTES);
        pz_cr_mul(A0, A0);
        pz_mf_lo(WIDE0);
        pz_mf_hi(WIDE1);
        pz_cr_load(WIDE_NEXT, next, 0);
        pz_cr_mul(A1, A1);
        pz_mf_lo(WIDE2);
        pz_mf_hi(WIDE3);
        pz_cr_mul(A0, A1);
        pz_mf_lo(LOW);
        pz_mf_hi(HIGH);
    } else {
        pz_cr_load(B0, b, 0);
        pz_cr_load(A1, a, LIMB_BYTES);
        pz_cr_mul(A0, B0);
        pz_mf_lo(WIDE0);
        pz_mf_hi(WIDE1);
        pz_cr_load(B1, b, LIMB_BYTES);
        pz_cr_mul(A1, B0);
        pz_cr_clear(WIDE_ZERO);
        pz_cr_load(WIDE_NEXT, next, 0);
        pz_cr_mul_temp(0, A0, B1);
        pz_mf_lo(LOW);
        pz_cr_mul_temp(1, A1, B1);
        pz_mf_hi(HIGH);
        pz_mf_temp(WIDE2, 2);
        pz_mf_temp(WIDE3, 3);
    }
    pz_cr_add(WIDE1, WIDE1, LOW);
    pz_cr_addc(WIDE2, WIDE2, HIGH);
    pz_cr_addc(WIDE3, WIDE3, WIDE_ZERO);
    if (a != b) {
        pz_mf_temp(LOW, 0);
        pz_mf_temp(HIGH, 1);
    }
    pz_cr_add(WIDE1, WIDE1, LOW);
    pz_cr_addc(WIDE2, WIDE2, HIGH);
    pz_cr_addc(WIDE3, WIDE3, WIDE_ZERO);
}
