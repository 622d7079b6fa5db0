/* X25519 on the zone's own instructions. */
#include "x25519.h"

/* Reduces WIDE2:WIDE1:WIDE0, whose top limb is small, by 2^255 = 19. That leaves less than 2 p. */
PZ_INLINE void store_reduced(element* out) {
    pz_cr_add(WIDE1, WIDE1, WIDE1);
    pz_cr_addc(WIDE2, WIDE2, WIDE2);
    pz_cr_shri(WIDE1, 1);
    pz_cr_add(WIDE_X, WIDE2, WIDE2);
    pz_cr_add(WIDE_X, WIDE_X, WIDE2);
    pz_cr_shli(WIDE2, 4);
    pz_cr_add(WIDE_X, WIDE_X, WIDE2);
    pz_cr_add(WIDE0, WIDE0, WIDE_X);
    pz_cr_addc(WIDE1, WIDE1, WIDE_ZERO);

    /* It is p or more if adding 19 reaches bit 255. */
    SET_LIMB(WIDE_X, PRIME_OFFSET);
    pz_cr_add(WIDE_X, WIDE0, WIDE_X);
    pz_cr_addc(WIDE_Y, WIDE1, WIDE_ZERO);
    pz_mf_creg2predicate(WIDE_Y);
    pz_cr_shri(WIDE_Y, 1);
    pz_cond_mv(WIDE0, WIDE_X);
    pz_cond_mv(WIDE1, WIDE_Y);
    STORE_PAIR(WIDE0, WIDE1, out);
}

/* WIDE2:WIDE1:WIDE0 = WIDE1:WIDE0 + WIDE3:WIDE2 times WIDE_NEXT. */
PZ_INLINE void fold(void) {
    pz_cr_mul(WIDE2, WIDE_NEXT);
    pz_mf_lo(WIDE_X);
    pz_cr_add(WIDE0, WIDE0, WIDE_X);
    pz_mf_hi(WIDE_X);
    pz_cr_addc(WIDE1, WIDE1, WIDE_X);
    pz_cr_mul(WIDE3, WIDE_NEXT);
    pz_mf_hi(WIDE2);
    pz_cr_addc(WIDE2, WIDE2, WIDE_ZERO);
    pz_mf_lo(WIDE_X);
    pz_cr_add(WIDE1, WIDE1, WIDE_X);
    pz_cr_addc(WIDE2, WIDE2, WIDE_ZERO);
}

static void x25519_multiply(element* out, const element* a, const element* b) {
    static const limb two_to_256 = {{2 * PRIME_OFFSET}};
    pair_product(a->word, b->word, &two_to_256);
    fold();
    store_reduced(out);
}

/* out = a + A24 b */
PZ_INLINE void add_a24_times(element* out, const element* a, const element* b) {
    LOAD_PAIR(WIDE0, WIDE1, a);
    LOAD_PAIR(WIDE2, WIDE3, b);
    pz_cr_clear(WIDE_ZERO);
    SET_LIMB(WIDE_NEXT, A24);
    fold();
    store_reduced(out);
}

/* `sum` may be NULL. Either result may replace an operand. */
PZ_INLINE void add_and_subtract(element* sum, element* difference, const element* a, const element* b) {
    enum { A0, A1, B0, B1, P0, P1 };
    LOAD_PAIR(A0, A1, a);
    LOAD_PAIR(B0, B1, b);
    if (sum != NULL) {
        pz_cr_add(P0, A0, B0);
        pz_cr_addc(P1, A1, B1);
        STORE_PAIR(P0, P1, sum);
    }
    LOAD_PAIR(P0, P1, &prime);
    pz_cr_sub(A0, A0, B0);
    pz_cr_subc(A1, A1, B1);
    pz_cr_add(A0, A0, P0);
    pz_cr_addc(A1, A1, P1);
    STORE_PAIR(A0, A1, difference);
}

/* The sum of the two points is the same either way round, so a swap only chooses the one to double. */
static void x25519_ladder(element* x2, element* z2, const element* u, const element* swaps) {
    element x3, z3, a, b;
    set_element(x2, 1);
    set_element(z2, 0);
    pz_zone_copy(x3.word, u->word, PAIR_WORDS);
    set_element(&z3, 1);
    for (size_t bit = 255; bit > 0; bit--) {
        add_and_subtract(x2, z2, x2, z2);
        add_and_subtract(&x3, &z3, &x3, &z3);
        test_bit(swaps->word, bit);
        choose(a.word, x3.word, x2->word, PAIR_WORDS);
        choose(b.word, z3.word, z2->word, PAIR_WORDS);

        x25519_multiply(&z3, &z3, x2);
        x25519_multiply(&x3, &x3, z2);
        add_and_subtract(&x3, &z3, &z3, &x3);
        x25519_multiply(&x3, &x3, &x3);
        x25519_multiply(&z3, &z3, &z3);
        x25519_multiply(&z3, &z3, u);

        x25519_multiply(&a, &a, &a);
        x25519_multiply(&b, &b, &b);
        x25519_multiply(x2, &a, &b);
        add_and_subtract(NULL, &b, &a, &b);
        add_a24_times(&a, &a, &b);
        x25519_multiply(z2, &a, &b);
    }
}

static void square_and_multiply(element* out, const element* a, unsigned squarings, const element* b) {
    element power;
    for (; squarings > 0; squarings--, a = &power) x25519_multiply(&power, a, a);
    x25519_multiply(out, a, b);
}

void pz_x25519(uint8_t* out, const uint8_t* scalar, const uint8_t* u) {
    static const x25519_unit zone = {x25519_ladder, square_and_multiply};
    pz_x25519_on(&zone, out, scalar, u);
}
