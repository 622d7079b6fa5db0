/* Montgomery's product on the zone's own instructions, by scanning two columns at once. The reduction shares the
 * product's columns, so only the quotient and the result reach memory.
 * The including file defines staircase(), and UNROLL, which stands before the loops. */
#pragma once

#include "staircase.h"

/* Adds two columns of a square, whose middle is the limb at `a`. The `products` before that, and one more if there is
 * a next limb, count twice. They are summed from 0 and doubled, while what was carried waits in temp0 and temp1. */
PZ_INLINE void square_columns(const limb* a, size_t products, bool has_next) {
    pz_mt_temp(0, SUM0);
    pz_mt_temp(1, SUM1);
    pz_cr_clear(SUM0);
    pz_cr_clear(SUM1);
    if (has_next) staircase(a - 1, a + 1, products);
    pz_cr_load(X, a, 0);
    if (has_next) pz_cr_load(Y, a, LIMB_BYTES);
    pz_cr_mul_temp(1, X, X);
    if (has_next) {
        pz_cr_mul(X, Y);
        ADD_UPPER(Y);
    }
    pz_cr_add(SUM0, SUM0, SUM0);
    pz_cr_addc(SUM1, SUM1, SUM1);
    pz_cr_addc(SUM2, SUM2, SUM2);
    pz_cr_addc(SUM3, SUM3, SUM3);
    pz_mf_temp(X, 0);
    pz_mf_temp(Y, 1);
    ADD_TWO_LIMBS(X, Y);
    pz_mf_temp(X, 2);
    pz_mf_temp(Y, 3);
    ADD_TWO_LIMBS(X, Y);
}

/* Adds the multiple of the modulus that clears the lower column. It leaves that limb of the quotient in X, and the
 * modulus's second limb in SPARE. */
PZ_INLINE void clear_lower(const pz_field* field, const limb* modulus, bool has_second) {
    pz_cr_load(X, field->inverse, 0);
    pz_cr_load(Y, modulus, 0);
    pz_cr_mul(SUM0, X);
    pz_mf_lo(X);
    if (has_second) pz_cr_load(SPARE, modulus, LIMB_BYTES);
    pz_cr_mul(X, Y);
    ADD_LOWER(Y);
}

PZ_INLINE void clear_both(const pz_field* field, const limb* modulus, limb* quotient) {
    clear_lower(field, modulus, true);
    pz_cr_load(Y, field->inverse, 0);
    pz_cr_mul(X, SPARE);
    ADD_UPPER(SPARE);
    pz_cr_load(SPARE, modulus, 0);
    pz_cr_mul(SUM1, Y);
    pz_mf_lo(Y);
    pz_cr_store(X, quotient, 0);
    pz_cr_store(Y, quotient, LIMB_BYTES);
    pz_cr_mul(Y, SPARE);
    ADD_UPPER(SPARE);
}

PZ_INLINE void next_columns(void) {
    pz_cr_move(SUM0, SUM2);
    pz_cr_move(SUM1, SUM3);
    pz_cr_clear(SUM2);
    pz_cr_clear(SUM3);
}

/* On carry2, the result is compared with the modulus as it comes out. */
#define PUT_OUT(sum, offset)                                                                                           \
    pz_cr_load(X, modulus, offset);                                                                                    \
    pz_cr_store(sum, out, offset);                                                                                     \
    pz_cr_subc(X, sum, X)

PZ_INLINE void put_out_upper(limb* out, const limb* modulus) {
    pz_swap_carry();
    PUT_OUT(SUM1, 0);
    pz_swap_carry();
}

PZ_INLINE void put_out_both(limb* out, const limb* modulus) {
    pz_swap_carry();
    PUT_OUT(SUM0, 0);
    PUT_OUT(SUM1, LIMB_BYTES);
    pz_swap_carry();
}

/* On n limbs. A square ignores b. */
PZ_INLINE void scan(const pz_field* field, limb* out, const limb* a, const limb* b, size_t n, bool is_square) {
    const limb* modulus = (const limb*)field->modulus;
    limb quotient[n];
    pz_cr_clear(ZERO);
    pz_cr_clear(SUM2);
    pz_cr_clear(SUM3);
    pz_set_carry();
    pz_swap_carry();

    /* Columns k and k + 1, while they grow. */
    size_t k = 0;
    UNROLL
    for (; k + 1 < n; k += 2) {
        next_columns();
        if (is_square) {
            square_columns(a + k / 2, k, true);
        } else {
            staircase(a + k, b, 2 * k + 2);
            pz_cr_load(X, a + k, LIMB_BYTES); /* the staircase has left b[0] in SPARE */
            pz_cr_mul(X, SPARE);
            ADD_UPPER(X);
        }
        staircase(quotient + k - 1, modulus + 1, 2 * k);
        clear_both(field, modulus, quotient + k);
    }
    /* For an odd length, the last column to be cleared and the first of the result go together. */
    if (k < n) {
        next_columns();
        is_square ? square_columns(a + k / 2, k - 1, n > 1) : staircase(a + k, b, 2 * k + 1);
        if (n > 1) staircase(quotient + k - 1, modulus + 1, 2 * k - 1);
        clear_lower(field, modulus, n > 1);
        pz_cr_store(X, quotient + k, 0);
        if (n > 1) {
            pz_cr_mul(X, SPARE);
            ADD_UPPER(SPARE);
        }
        put_out_upper(out, modulus);
    }
    /* Columns n + j and n + j + 1. They read no limb of a or b below j + 1, so the result may replace either. */
    UNROLL
    for (size_t j = n % 2; j < n; j += 2) {
        const size_t steps = n - 1 - j;
        next_columns();
        if (!is_square) {
            staircase(a + n - 1, b + j + 1, 2 * steps - 1);
        } else if (steps > 1) {
            square_columns(a + (n + j) / 2, steps - 2, true);
        } else {
            square_columns(a + n - 1, 0, false);
        }
        staircase(quotient + n - 1, modulus + j + 1, 2 * steps - 1);
        put_out_both(out + j, modulus + j);
    }
    pz_cr_less(ZERO, SUM2);
    pz_swap_carry();
    pz_or_predicate();
    pz_long_subtract_modulus_if(out, modulus, n);
}
