/* N exponentiations of 2,048 bits with pzsim's crypto library, for `pzsim cc`. Every variant prints the same sum. */
#include <pzsim/crypto.h>
#include <stdio.h>

#ifndef N
#define N 1
#define ARITHMETIC pz_zone_arithmetic
#define MODEXP pz_modexp_fast
#endif

enum { WORDS = PZ_WORDS(2048), WINDOW_BITS = 4 };

void ladder(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent, unsigned window_bits) {
    (void)window_bits;
    pz_modexp_secure(field, out, base, exponent);
}

int main(void) {
    PZ_NUMBER(base, WORDS);
    PZ_NUMBER(exponent, WORDS);
    PZ_NUMBER(modulus, WORDS);
    PZ_NUMBER(result, WORDS);
    pz_word random = 1;
    for (unsigned n = 0; n < WORDS; n++) {
        base[n] = (random = random * 1664525 + 1013904223) >> 1;
        exponent[n] = random = random * 1664525 + 1013904223;
        modulus[n] = (random = random * 1664525 + 1013904223) | 0x80000001;
    }
    PZ_FIELD(field, &ARITHMETIC, modulus, WORDS);
    for (unsigned n = 0; n < N; n++) MODEXP(field, result, base, exponent, WINDOW_BITS);
    unsigned sum = 0;
    for (unsigned n = 0; n < WORDS; n++) sum += result[n];
    printf("%08x\n", sum);
    return 0;
}
