/* X25519 on the multiply-accumulate unit. A product takes five turns of the multiplier and a square four, the last of
 * which reduces it. Three other instructions fit under each turn, and a result can be read from the next turn on. */
#include "../x25519.h"
#include <pzsim/zone_mac.h>

#define LOAD(target, element, half) pz_cr_load(target, &(element), (half)*LIMB_BYTES)
#define STORE(source, element, half) pz_cr_store(source, &(element), (half)*LIMB_BYTES)
#define REDUCE(low, high) pz_mac_reduce(low, high, PRIME_OFFSET)
/* p's limbs wait in temp1 and temp2. */
#define PRIME(target, half) pz_mf_temp(target, 1 + (half))

/* The names are RFC 7748's. The sum of the two points is the same either way round, so a swap only chooses the one to
 * double. Between steps x2 is in cr5:cr4 and z2 in cr7:cr6, c = x3 + z3 and d = x3 - z3 are in memory, d's lower limb
 * is also in cr2, and the predicate says whether to swap. */
static void mac_ladder(element* x2, element* z2, const element* u, const element* swaps) {
    static const limb a24 = {{A24}};
    element later_swaps, b, c, d, e, aa, bb, da, sum, square, factor;
    LOAD_PAIR(0, 1, swaps);
    pz_mf_creg2predicate(1);
    pz_cr_shri(1, 1);
    pz_cr_add(0, 0, 0);
    pz_cr_addc(1, 1, 1);
    STORE_PAIR(0, 1, &later_swaps);

    LOAD_PAIR(2, 3, &prime);
    pz_mt_temp(1, 2);
    pz_mt_temp(2, 3);
    LOAD_PAIR(0, 1, u);
    SET_LIMB(4, 1);
    pz_cr_clear(5);
    pz_cr_sub(2, 2, 4);
    pz_cr_add(2, 2, 0);
    pz_cr_addc(3, 3, 1);
    STORE_PAIR(2, 3, &d);
    pz_cr_add(0, 0, 4);
    pz_cr_addc(1, 1, 5);
    STORE_PAIR(0, 1, &c);
    pz_cr_clear(6);
    pz_cr_clear(7);

    /* A line is one turn of the multiplier, and what runs under it. */
    /* clang-format off */
    for (unsigned steps = 255; steps > 0; steps--) {
        /* da = d a in cr2:cr3, with a = x2 + z2 in cr1:cr0 and b = x2 - z2 in cr5:cr4 */
        pz_cr_add(0, 4, 6);
        pz_mac_mul_out(3, 0, 2);   pz_cr_addc(1, 5, 7); pz_cr_sub(4, 4, 6);  pz_cr_subc(5, 5, 7);
        pz_mac_add(1, 2);          LOAD(6, d, 1);       PRIME(7, 0);         pz_cr_add(4, 4, 7);
        pz_mac_add_out(2, 0, 6);   PRIME(7, 1);         pz_cr_addc(5, 5, 7); LOAD(7, c, 0);
        pz_mac_add(1, 6);          pz_cond_mv(0, 7);    LOAD(6, c, 1);       STORE(4, b, 0);
        REDUCE(3, 2);              pz_cond_mv(1, 6);
        /* aa = (a or c)^2 in cr0:cr4 */
        pz_mac_mul_out(4, 0, 0);   STORE(3, da, 0);     STORE(2, da, 1);
        pz_mac_twice_out(0, 0, 1); LOAD(2, b, 0);
        pz_mac_add(1, 1);
        REDUCE(4, 0);
        /* cb = c b in cr7:cr3 */
        pz_mac_mul_out(3, 2, 7);   STORE(4, aa, 0);     STORE(0, aa, 1);     LOAD(0, d, 0);
        pz_mac_add(5, 7);          LOAD(1, d, 1);
        pz_mac_add_out(7, 2, 6);   pz_cond_mv(2, 0);
        pz_mac_add(5, 6);          pz_cond_mv(5, 1);    LOAD(0, da, 0);      LOAD(1, da, 1);
        REDUCE(3, 7);
        /* bb = (b or d)^2 in cr2:cr4, with sum = da + cb, and da - cb in cr1:cr0 */
        pz_mac_mul_out(4, 2, 2);   pz_cr_add(6, 0, 3);  STORE(6, sum, 0);    pz_cr_addc(6, 1, 7);
        pz_mac_twice_out(2, 2, 5); STORE(6, sum, 1);    pz_cr_sub(0, 0, 3);  pz_cr_subc(1, 1, 7);
        pz_mac_add(5, 5);          PRIME(3, 0);         pz_cr_add(0, 0, 3);  PRIME(3, 1);
        REDUCE(4, 2);              pz_cr_addc(1, 1, 3); LOAD(6, aa, 0);      LOAD(7, aa, 1);
        /* square = (da - cb)^2 in cr0:cr3, with e = aa - bb in cr2:cr4 */
        pz_mac_mul_out(3, 0, 0);   STORE(4, bb, 0);     STORE(2, bb, 1);     pz_cr_sub(4, 6, 4);
        pz_mac_twice_out(0, 0, 1); pz_cr_subc(2, 7, 2); PRIME(5, 0);         pz_cr_add(4, 4, 5);
        pz_mac_add(1, 1);          PRIME(5, 1);         pz_cr_addc(2, 2, 5); LOAD(5, a24, 0);
        REDUCE(3, 0);
        /* a24 e in cr5:cr1 */
        pz_mac_mul_out(1, 4, 5);   STORE(3, square, 0); STORE(0, square, 1); LOAD(0, sum, 0);
        pz_mac_add_out(5, 2, 5);   LOAD(3, sum, 1);     STORE(4, e, 0);      STORE(2, e, 1);
        REDUCE(1, 5);
        /* x3 = sum^2 in cr0:cr2, with factor = aa + a24 e */
        pz_mac_mul_out(2, 0, 0);   pz_cr_add(1, 1, 6);  pz_cr_addc(5, 5, 7); STORE(1, factor, 0);
        pz_mac_twice_out(0, 0, 3); STORE(5, factor, 1); LOAD(6, square, 0);  LOAD(7, square, 1);
        pz_mac_add(3, 3);          LOAD(4, *u, 0);      LOAD(5, *u, 1);      LOAD(3, later_swaps, 0);
        REDUCE(2, 0);              pz_cr_add(3, 3, 3);  STORE(3, later_swaps, 0);
        /* z3 = u square in cr3:cr1, with the next swap */
        pz_mac_mul_out(1, 6, 4);   LOAD(3, later_swaps, 1); pz_reset_predicate();
        pz_mac_add(6, 5);          pz_cr_addc(3, 3, 3); pz_or_predicate();   STORE(3, later_swaps, 1);
        pz_mac_add_out(3, 7, 4);   LOAD(4, bb, 0);      LOAD(6, bb, 1);
        pz_mac_add(7, 5);          LOAD(7, aa, 0);
        REDUCE(1, 3);
        /* x2 = aa bb, with the next c and d */
        pz_mac_mul_out(4, 7, 4);   pz_cr_add(5, 2, 1);  STORE(5, c, 0);      pz_cr_addc(5, 0, 3);
        pz_mac_add(7, 6);          STORE(5, c, 1);      LOAD(5, bb, 0);      LOAD(7, aa, 1);
        pz_mac_add_out(5, 7, 5);   pz_cr_sub(2, 2, 1);  pz_cr_subc(0, 0, 3); PRIME(1, 0);
        pz_mac_add(7, 6);          pz_cr_add(2, 2, 1);  PRIME(1, 1);         pz_cr_addc(0, 0, 1);
        REDUCE(4, 5);              LOAD(7, e, 0);       LOAD(1, factor, 0);  STORE(0, d, 1);
        /* z2 = e factor */
        pz_mac_mul_out(6, 7, 1);   LOAD(3, factor, 1);  LOAD(0, e, 1);       STORE(2, d, 0);
        pz_mac_add(7, 3);
        pz_mac_add_out(7, 0, 1);
        pz_mac_add(0, 3);
        REDUCE(6, 7);
    }
    /* clang-format on */
    STORE_PAIR(4, 5, x2);
    STORE_PAIR(6, 7, z2);
}

static void mac_square_and_multiply(element* out, const element* a, unsigned squarings, const element* b) {
    enum { A0, A1, B0, B1, LOW, HIGH };
    LOAD_PAIR(A0, A1, a);
    LOAD_PAIR(B0, B1, b);
    for (; squarings > 0; squarings--) {
        pz_cr_move(LOW, A0);
        pz_mac_mul_out(A0, LOW, LOW);
        pz_cr_move(HIGH, A1);
        pz_mac_twice_out(A1, LOW, HIGH);
        pz_mac_add(HIGH, HIGH);
        REDUCE(A0, A1);
    }
    pz_mac_mul_out(LOW, A0, B0);
    pz_mac_add(A0, B1);
    pz_mac_add_out(HIGH, A1, B0);
    pz_mac_add(A1, B1);
    REDUCE(LOW, HIGH);
    STORE_PAIR(LOW, HIGH, out);
}

void pz_x25519_mac(uint8_t* out, const uint8_t* scalar, const uint8_t* u) {
    static const x25519_unit mac = {mac_ladder, mac_square_and_multiply};
    pz_x25519_on(&mac, out, scalar, u);
}
