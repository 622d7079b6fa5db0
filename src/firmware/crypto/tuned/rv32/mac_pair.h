/* Montgomery's product of pairs on the multiply-accumulate unit: ten products, or nine for a square, with the loads
 * under them. */
#pragma once

#include "../pair.h"
#include <pzsim/zone_mac.h>

PZ_INLINE void mac_pair_multiply(const pz_field* field, const pz_word* modulus, pz_word* out, const pz_word* a,
                                 const pz_word* b, bool is_square) {
    enum { A0, A1, B0, B1, M0, M1, INVERSE, QUOTIENT };
    enum { ZERO = A0, LOW = A1, HIGH = B0, TOP = B1 };
    pz_cr_load(A0, a, 0);
    if (!is_square) pz_cr_load(B0, b, 0);
    pz_cr_load(INVERSE, field->inverse, 0);
    is_square ? pz_mac_mul(A0, A0) : pz_mac_mul(A0, B0);
    LOAD_PAIR(M0, M1, modulus);
    pz_mac_low(QUOTIENT, INVERSE);
    pz_cr_load(A1, a, LIMB_BYTES);
    pz_mac_add_out(B1, QUOTIENT, M0);
    pz_mac_add(QUOTIENT, M1);
    if (is_square) {
        pz_mac_twice(A0, A1);
    } else {
        pz_cr_load(B1, b, LIMB_BYTES);
        pz_mac_add(A1, B0);
        pz_mac_add(A0, B1);
    }
    pz_mac_low(QUOTIENT, INVERSE);
    pz_mac_add_out(ZERO, QUOTIENT, M0);
    is_square ? pz_mac_add(A1, A1) : pz_mac_add(A1, B1);
    pz_mac_add_out(LOW, QUOTIENT, M1);
    pz_mf_lo(HIGH);
    pz_mf_hi(TOP);

    pz_cr_less(ZERO, TOP);
    pz_cr_sub(M0, LOW, M0);
    pz_cr_subc(M1, HIGH, M1);
    pz_or_predicate();
    pz_cond_mv(LOW, M0);
    pz_cond_mv(HIGH, M1);
    STORE_PAIR(LOW, HIGH, out);
}
