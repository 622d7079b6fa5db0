/* Montgomery's product on the multiply-accumulate unit. It scans one column at a time: the two loads of a product fit
 * under the product before. The including file defines UNROLL, which stands before the loops. */
#pragma once

#include "../tuned.h"
#include <pzsim/zone_mac.h>

enum { X, Y, LIMB, INVERSE, LOWEST, ZERO };

/* A load's offset reaches 16 limbs. */
enum { MOST_PRODUCTS = 16 };

#define PRODUCT(i, instruction)                                                                                        \
    __attribute__((fallthrough));                                                                                      \
    case (i) + 1:                                                                                                      \
        pz_cr_load(X, x_lowest, (MOST_PRODUCTS - 1 - (i)) * LIMB_BYTES);                                               \
        pz_cr_load(Y, y, (i)*LIMB_BYTES);                                                                              \
        instruction(X, Y);
#define FOUR_PRODUCTS(i, instruction)                                                                                  \
    PRODUCT((i) + 3, instruction) PRODUCT((i) + 2, instruction) PRODUCT((i) + 1, instruction) PRODUCT(i, instruction)

/* Defines a function that accumulates x[-i] y[i] for each i below `count`. */
#define COLUMN(name, instruction)                                                                                      \
    PZ_INLINE void name(const limb* x, const limb* y, size_t count) {                                                  \
        const limb* x_lowest = x - (MOST_PRODUCTS - 1);                                                                \
        for (; __builtin_expect(count > MOST_PRODUCTS, 0); count--) {                                                  \
            pz_cr_load(X, x - (count - 1), 0);                                                                         \
            pz_cr_load(Y, y + (count - 1), 0);                                                                         \
            instruction(X, Y);                                                                                         \
        }                                                                                                              \
        switch (count) {                                                                                               \
        default:                                                                                                       \
            __builtin_unreachable();                                                                                   \
            FOUR_PRODUCTS(12, instruction)                                                                             \
            FOUR_PRODUCTS(8, instruction)                                                                              \
            FOUR_PRODUCTS(4, instruction)                                                                              \
            FOUR_PRODUCTS(0, instruction)                                                                              \
        case 0: break;                                                                                                 \
        }                                                                                                              \
    }
COLUMN(add_column, pz_mac_add)
COLUMN(add_column_twice, pz_mac_twice)

/* Column k of a square, which starts with limb `first`. */
PZ_INLINE void add_square_column(const limb* a, size_t k, size_t first) {
    add_column_twice(a + (k + 1) / 2 - 1, a + k / 2 + 1, (k + 1) / 2 - first);
    if (k % 2 == 0) {
        pz_cr_load(X, a + k / 2, 0);
        pz_mac_add(X, X);
    }
}

/* On n limbs. A square ignores b. */
PZ_INLINE void scan(const pz_field* field, limb* out, const limb* a, const limb* b, size_t n, bool is_square) {
    const limb* modulus = (const limb*)field->modulus;
    limb quotient[n];
    pz_cr_clear(ZERO);
    pz_mac_mul(ZERO, ZERO);
    pz_cr_load(INVERSE, field->inverse, 0);
    pz_cr_load(LOWEST, modulus, 0);
    UNROLL
    for (size_t k = 0; k < n; k++) {
        is_square ? add_square_column(a, k, 0) : add_column(a + k, b, k + 1);
        add_column(quotient + k - 1, modulus + 1, k);
        pz_mac_low(LIMB, INVERSE);
        pz_mac_add_out(X, LIMB, LOWEST);
        pz_cr_store(LIMB, quotient + k, 0);
    }
    /* Column n + j reads no limb of a or b below j + 1, so the result may replace either. It is compared with the
     * modulus as it comes out. */
    pz_set_carry();
    UNROLL
    for (size_t j = 0; j < n; j++) {
        is_square ? add_square_column(a, n + j, j + 1) : add_column(a + n - 1, b + j + 1, n - 1 - j);
        add_column(quotient + n - 1, modulus + j + 1, n - 1 - j);
        pz_cr_load(X, modulus + j, 0);
        pz_mac_out(LIMB);
        pz_cr_store(LIMB, out + j, 0);
        pz_cr_subc(X, LIMB, X);
    }
    pz_mac_out(LIMB);
    pz_cr_less(ZERO, LIMB);
    pz_or_predicate();
    pz_long_subtract_modulus_if(out, modulus, n);
}
