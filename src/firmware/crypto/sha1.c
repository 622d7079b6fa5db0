/* The compression function of SHA-1, from FIPS 180-4. */
#include "words.h"

#include <pzsim/crypto.h>

static void sha1_compress(uint32_t* state, const uint8_t* block) {
    uint32_t w[16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    /* Unrolled, every index and every test on t is a constant. */
#pragma GCC unroll 80
    for (unsigned t = 0; t < 80; t++) {
        w[t % 16] = t < 16 ? load_big_endian(block + 4 * t)
                           : rotate_left(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
        const uint32_t mixed = t < 20   ? pick(b, c, d) + 0x5a827999
                               : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                               : t < 60 ? majority(b, c, d) + 0x8f1bbcdc
                                        : (b ^ c ^ d) + 0xca62c1d6;
        const uint32_t next = rotate_left(a, 5) + mixed + e + w[t % 16];
        e = d, d = c, c = rotate_left(b, 30), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

const pz_hash_function pz_sha1 = {20, {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, sha1_compress};
