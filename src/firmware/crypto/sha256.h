/* What the forms of SHA-256 share, from FIPS 180-4. */
#pragma once

#include "words.h"

#include <pzsim/crypto.h>
#include <pzsim/firmware.h>

extern const uint32_t pz_sha256_constants[64];

#define SHA256_FUNCTION(compress)                                                                                      \
    { 32, {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}, compress }

typedef enum { BIG_SIGMA_0, BIG_SIGMA_1, SMALL_SIGMA_0, SMALL_SIGMA_1 } sigma_kind;

/* The compression function, around the four functions that a machine may have instructions for. */
PZ_INLINE void compress_with(uint32_t sigma(sigma_kind, uint32_t), uint32_t* state, const uint8_t* block) {
    uint32_t w[64];
    for (int t = 0; t < 16; t++) w[t] = load_big_endian(block + 4 * t);
    for (int t = 16; t < 64; t++)
        w[t] = w[t - 16] + sigma(SMALL_SIGMA_0, w[t - 15]) + w[t - 7] + sigma(SMALL_SIGMA_1, w[t - 2]);

    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    /* After eight rounds each variable is back in its register, so the moves vanish. */
    for (int first = 0; first < 64; first += 8) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            const int t = first + i;
            const uint32_t t1 = h + sigma(BIG_SIGMA_1, e) + pick(e, f, g) + pz_sha256_constants[t] + w[t];
            const uint32_t t2 = sigma(BIG_SIGMA_0, a) + majority(a, b, c);
            h = g, g = f, f = e, e = d + t1;
            d = c, c = b, b = a, a = t1 + t2;
        }
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}
