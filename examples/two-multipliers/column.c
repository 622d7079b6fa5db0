/* The longest column of a 2048-bit multiplication: the sum of 16 products, two of which are always under way. */
#include <pzsim/zone.h>
#include <stdio.h>

enum { LIMBS = 16 };
enum { X, Y, PART, ZERO, SUM0, SUM1, SUM2 }; /* crypto registers */

static PZ_LOCAL crypto_register a[LIMBS], b[LIMBS], sum[3];

/* Each of the two slots is a pair of temporaries. */
#define LOAD(n)                                                                                                        \
    do {                                                                                                               \
        pz_cr_load(X, &a[n], 0);                                                                                       \
        pz_cr_load(Y, &b[LIMBS - 1 - (n)], 0);                                                                         \
    } while (0)
#define ADD_PRODUCT(slot)                                                                                              \
    do {                                                                                                               \
        pz_mf_temp(PART, 2 * (slot));                                                                                  \
        pz_cr_add(SUM0, SUM0, PART);                                                                                   \
        pz_mf_temp(PART, 2 * (slot) + 1);                                                                              \
        pz_cr_addc(SUM1, SUM1, PART);                                                                                  \
        pz_cr_addc(SUM2, SUM2, ZERO);                                                                                  \
    } while (0)

__attribute__((noipa)) static void column(void) {
    LOAD(0);
    pz_cr_mul_temp(0, X, Y);
    LOAD(1);
    pz_cr_mul_temp(1, X, Y);
    pz_cr_xor(ZERO, X, X);
    pz_cr_move(SUM0, ZERO);
    pz_cr_move(SUM1, ZERO);
    pz_cr_move(SUM2, ZERO);
    for (int n = 2; n < LIMBS; n += 2) {
        LOAD(n);
        ADD_PRODUCT(0);
        pz_cr_mul_temp(0, X, Y);
        LOAD(n + 1);
        ADD_PRODUCT(1);
        pz_cr_mul_temp(1, X, Y);
    }
    ADD_PRODUCT(0);
    ADD_PRODUCT(1);
    pz_cr_store(SUM0, &sum[0], 0);
    pz_cr_store(SUM1, &sum[1], 0);
    pz_cr_store(SUM2, &sum[2], 0);
}

int main(void) {
    for (uint32_t n = 0; n < 4 * LIMBS; ++n) {
        a[n / 4].word[n % 4] = 0x9e3779b9U * (n + 1);
        b[n / 4].word[n % 4] = ~(0x01000193U * n);
    }
    column();
    for (int n = 8; n >= 0; --n) printf("%08lx", (unsigned long)sum[n / 4].word[n % 4]);
    printf("\n");
    return 0;
}
