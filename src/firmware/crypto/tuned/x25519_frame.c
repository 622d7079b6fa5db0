/* The parts of X25519 before and after the ladder. */
#include "x25519.h"

/* x = x z^(p - 2), where p - 2 = (2^250 - 1) 2^5 + 11. `ones_n` is z^(2^n - 1). */
static void divide(const x25519_unit* unit, element* x, const element* z) {
    __typeof__(unit->square_and_multiply) step = unit->square_and_multiply;
    element eleven, ones_5, ones_10, ones_20, ones_50, t;
    step(&t, z, 3, z);
    step(&eleven, z, 1, &t);
    step(&ones_5, &eleven, 1, &t);
    step(&ones_10, &ones_5, 5, &ones_5);
    step(&ones_20, &ones_10, 10, &ones_10);
    step(&t, &ones_20, 20, &ones_20);
    step(&ones_50, &t, 10, &ones_10);
    step(&t, &ones_50, 50, &ones_50);
    step(&t, &t, 100, &t);
    step(&t, &t, 50, &ones_50);
    step(&t, &t, 5, &eleven);
    step(x, &t, 0, x);
}

void pz_x25519_on(const x25519_unit* unit, uint8_t* out, const uint8_t* scalar, const uint8_t* u) {
    enum { LOW, HIGH, TWICE_LOW, TWICE_HIGH };
    element swaps, masked_u, x, z;
    /* Clamping clears bits 0 to 2 and 255, and sets bit 254. So no swap is left over after the last step. */
    LOAD_PAIR(LOW, HIGH, scalar);
    pz_cr_shri(LOW, 3);
    pz_cr_shli(LOW, 3);
    pz_cr_shli(HIGH, 2);
    pz_set_carry();
    pz_cr_shr_carry(HIGH, HIGH);
    pz_cr_shri(HIGH, 1);
    pz_cr_add(TWICE_LOW, LOW, LOW);
    pz_cr_addc(TWICE_HIGH, HIGH, HIGH);
    pz_cr_xor(LOW, LOW, TWICE_LOW);
    pz_cr_xor(HIGH, HIGH, TWICE_HIGH);
    STORE_PAIR(LOW, HIGH, &swaps);

    LOAD_PAIR(LOW, HIGH, u);
    pz_cr_shli(HIGH, 1);
    pz_cr_shri(HIGH, 1);
    STORE_PAIR(LOW, HIGH, &masked_u);

    unit->ladder(&x, &z, &masked_u, &swaps);
    divide(unit, &x, &z);
    LOAD_PAIR(LOW, HIGH, &x);
    STORE_PAIR(LOW, HIGH, out);
}
