/* The products of two neighbouring columns form a staircase: x[i] y[j + 1], x[i] y[j], x[i + 1] y[j] and so on. Each
 * shares a factor with the one before, so it needs one load, and that runs under a multiplication. */
#pragma once

#include "tuned.h"

/* Three registers take turns to hold factors. The lower column adds at SUM0, and the upper one at SUM1. */
enum { X, Y, SPARE, SUM0, SUM1, SUM2, SUM3, ZERO };

#define ADD_TWO_LIMBS(low, high)                                                                                       \
    pz_cr_add(SUM0, SUM0, low);                                                                                        \
    pz_cr_addc(SUM1, SUM1, high);                                                                                      \
    pz_cr_addc(SUM2, SUM2, ZERO);                                                                                      \
    pz_cr_addc(SUM3, SUM3, ZERO)

/* These two add the product that was last computed. */
#define ADD_LOWER(spare)                                                                                               \
    pz_mf_lo(spare);                                                                                                   \
    pz_cr_add(SUM0, SUM0, spare);                                                                                      \
    pz_mf_hi(spare);                                                                                                   \
    pz_cr_addc(SUM1, SUM1, spare);                                                                                     \
    pz_cr_addc(SUM2, SUM2, ZERO);                                                                                      \
    pz_cr_addc(SUM3, SUM3, ZERO)

#define ADD_UPPER(spare)                                                                                               \
    pz_mf_lo(spare);                                                                                                   \
    pz_cr_add(SUM1, SUM1, spare);                                                                                      \
    pz_mf_hi(spare);                                                                                                   \
    pz_cr_addc(SUM2, SUM2, spare);                                                                                     \
    pz_cr_addc(SUM3, SUM3, ZERO)

/* Steps count down to 0, and step s multiplies x[-s] by y[s + 1] and then by y[s]. A load's offset reaches 16 limbs. */
enum { MOST_STEPS = 15 };
#define X_REGISTER(s) (2 * (s) % 3)
#define Y_REGISTER(s) ((2 * (s) + 2) % 3)
#define LOAD_X(s) pz_cr_load(X_REGISTER(s), x_lowest, (MOST_STEPS - (s)) * LIMB_BYTES)
#define LOAD_Y(s) pz_cr_load(Y_REGISTER(s), y, (s)*LIMB_BYTES)

#define UPPER_HALF(s)                                                                                                  \
    upper_##s : LOAD_Y(s);                                                                                             \
    pz_cr_mul(X_REGISTER(s), Y_REGISTER((s) + 1));                                                                     \
    ADD_UPPER(Y_REGISTER((s) + 1))
#define STEP(s)                                                                                                        \
    UPPER_HALF(s);                                                                                                     \
    lower_##s : LOAD_X((s)-1);                                                                                         \
    pz_cr_mul(X_REGISTER(s), Y_REGISTER(s));                                                                           \
    ADD_LOWER(X_REGISTER(s));
#define ENTRIES(s)                                                                                                     \
    case 2 * (s) + 1:                                                                                                  \
        LOAD_X(s);                                                                                                     \
        LOAD_Y(s);                                                                                                     \
        goto lower_##s;                                                                                                \
    case 2 * (s) + 2:                                                                                                  \
        LOAD_X(s);                                                                                                     \
        LOAD_Y((s) + 1);                                                                                               \
        goto upper_##s;
#define DOWN_TO_1(m) m(14) m(13) m(12) m(11) m(10) m(9) m(8) m(7) m(6) m(5) m(4) m(3) m(2) m(1)

/* Adds the last `products` products, at most 2 MOST_STEPS, of the staircase that ends with x[0] y[0].
 * If there are any, it leaves y[0] in SPARE. */
PZ_INLINE void short_staircase(const limb* x, const limb* y, size_t products) {
    const limb* x_lowest = x - MOST_STEPS;
    switch (products) {
        DOWN_TO_1(ENTRIES)
        ENTRIES(0)
    case 0: return;
    default: __builtin_unreachable();
    }
    DOWN_TO_1(STEP)
    UPPER_HALF(0);
lower_0:
    pz_cr_mul(X_REGISTER(0), Y_REGISTER(0));
    ADD_LOWER(X_REGISTER(0));
}
