/* 1024-bit modular exponentiation: Montgomery multiplication on 32-bit limbs
 * with a fixed 4-bit window. N is the number of exponentiations. */
#include "runtime.h"

#ifndef N
#define N 26
#endif

enum { LIMBS = 32, BITS = 32 * LIMBS };

typedef struct {
    uint32_t n[LIMBS];      /* odd, top bit set */
    uint32_t r2[LIMBS];     /* 2^(2 BITS) mod n */
    uint32_t minus_inverse; /* -1/n mod 2^32 */
} Modulus;

static void copy(uint32_t* dst, const uint32_t* src) {
    for (int i = 0; i < LIMBS; i++) dst[i] = src[i];
}

/* out = (top:x) mod n, for a value below 2n. */
static void reduce_once(uint32_t* out, const uint32_t* x, uint32_t top, const Modulus* m) {
    uint32_t diff[LIMBS], borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint64_t d = (uint64_t)x[i] - m->n[i] - borrow;
        diff[i] = d;
        borrow = d >> 63;
    }
    uint32_t keep = -(uint32_t)(borrow > top);
    for (int i = 0; i < LIMBS; i++) out[i] = (x[i] & keep) | (diff[i] & ~keep);
}

/* out = a b / 2^BITS mod n */
static void multiply(uint32_t* out, const uint32_t* a, const uint32_t* b, const Modulus* m) {
    uint32_t t[LIMBS + 1];
    for (int i = 0; i <= LIMBS; i++) t[i] = 0;

    for (int i = 0; i < LIMBS; i++) {
        uint64_t acc = 0;
        for (int j = 0; j < LIMBS; j++) {
            acc = (acc >> 32) + t[j] + (uint64_t)a[j] * b[i];
            t[j] = acc;
        }
        uint64_t top = (acc >> 32) + t[LIMBS];

        uint32_t q = t[0] * m->minus_inverse;
        acc = t[0] + (uint64_t)q * m->n[0];
        for (int j = 1; j < LIMBS; j++) {
            acc = (acc >> 32) + t[j] + (uint64_t)q * m->n[j];
            t[j - 1] = acc;
        }
        top += acc >> 32;
        t[LIMBS - 1] = top;
        t[LIMBS] = top >> 32;
    }
    reduce_once(out, t, t[LIMBS], m);
}

/* Derives r2 and minus_inverse from n. */
static void prepare(Modulus* m) {
    uint32_t inverse = m->n[0];
    for (int i = 0; i < 4; i++) inverse *= 2 - m->n[0] * inverse;
    m->minus_inverse = -inverse;

    for (int i = 0; i < LIMBS; i++) m->r2[i] = i == 0;
    for (int bit = 0; bit < 2 * BITS; bit++) {
        uint32_t carry = 0;
        for (int i = 0; i < LIMBS; i++) {
            uint32_t limb = m->r2[i];
            m->r2[i] = limb << 1 | carry;
            carry = limb >> 31;
        }
        reduce_once(m->r2, m->r2, carry, m);
    }
}

/* x = x^exponent mod n */
static void power(uint32_t* x, const uint32_t* exponent, const Modulus* m) {
    static const uint32_t one[LIMBS] = {1};
    uint32_t table[16][LIMBS], acc[LIMBS];

    multiply(table[0], one, m->r2, m);
    multiply(table[1], x, m->r2, m);
    for (int i = 2; i < 16; i++) multiply(table[i], table[i - 1], table[1], m);

    copy(acc, table[0]);
    for (int bit = BITS - 4; bit >= 0; bit -= 4) {
        for (int i = 0; i < 4; i++) multiply(acc, acc, acc, m);
        multiply(acc, acc, table[exponent[bit / 32] >> bit % 32 & 15], m);
    }
    multiply(x, acc, one, m);
}

uint32_t workload(void) {
    static Modulus m;
    uint32_t x[LIMBS], exponent[LIMBS], seed = 0x1badc0de, sum = 0;

    for (int i = 0; i < LIMBS; i++) {
        m.n[i] = random32(&seed);
        x[i] = random32(&seed);
    }
    m.n[0] |= 1;
    m.n[LIMBS - 1] |= 0x80000000u;
    x[LIMBS - 1] >>= 1;
    prepare(&m);

    for (int round = 0; round < N; round++) {
        for (int i = 0; i < LIMBS; i++) exponent[i] = random32(&seed);
        x[0] ^= random32(&seed);
        power(x, exponent, &m);
        for (int i = 0; i < LIMBS; i++) sum = mix(sum, x[i]);
    }
    return sum;
}
