/* SHA-256 of a message of about 4 KiB. N is the number of hashes; each digest
 * is written back into the message. */
#include "runtime.h"

#ifndef N
#define N 3050
#endif

enum { BLOCK_SIZE = 64, DIGEST_SIZE = 32, MESSAGE_SIZE = 4100 };

/* Fractional parts of the square roots of the first 8 primes. */
static const uint32_t initial_state[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

/* Fractional parts of the cube roots of the first 64 primes. */
static const uint32_t round_constant[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint8_t message[MESSAGE_SIZE];

static void compress(uint32_t* state, const uint8_t* block) {
    uint32_t w[64];
    for (int i = 0; i < 16; i++) w[i] = load_be32(block + 4 * i);
    for (int i = 16; i < 64; i++) {
        uint32_t x = w[i - 15], y = w[i - 2];
        w[i] =
            w[i - 16] + (rotr32(x, 7) ^ rotr32(x, 18) ^ x >> 3) + w[i - 7] + (rotr32(y, 17) ^ rotr32(y, 19) ^ y >> 10);
    }

    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int i = 0; i < 64; i++) {
        uint32_t t1 =
            h + (rotr32(e, 6) ^ rotr32(e, 11) ^ rotr32(e, 25)) + (g ^ (e & (f ^ g))) + round_constant[i] + w[i];
        uint32_t t2 = (rotr32(a, 2) ^ rotr32(a, 13) ^ rotr32(a, 22)) + ((a & b) | (c & (a | b)));
        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
    state[5] += f;
    state[6] += g;
    state[7] += h;
}

/* The size must be below 2^29 bytes. */
static void sha256(uint8_t* digest, const uint8_t* data, uint32_t size) {
    uint32_t state[8], left = size;
    uint8_t block[BLOCK_SIZE];

    memcpy(state, initial_state, sizeof state);
    for (; left >= BLOCK_SIZE; left -= BLOCK_SIZE, data += BLOCK_SIZE) compress(state, data);

    memset(block, 0, sizeof block);
    memcpy(block, data, left);
    block[left] = 0x80;
    if (left >= BLOCK_SIZE - 8) {
        compress(state, block);
        memset(block, 0, sizeof block);
    }
    store_be32(block + BLOCK_SIZE - 4, 8 * size);
    compress(state, block);

    for (int i = 0; i < 8; i++) store_be32(digest + 4 * i, state[i]);
}

uint32_t workload(void) {
    uint32_t seed = 0x00256256, sum = 0;
    uint8_t digest[DIGEST_SIZE];

    for (int i = 0; i < MESSAGE_SIZE; i++) message[i] = random32(&seed);

    for (int round = 0; round < N; round++) {
        sha256(digest, message, MESSAGE_SIZE);
        memcpy(message + round % (MESSAGE_SIZE - DIGEST_SIZE), digest, DIGEST_SIZE);
        for (int i = 0; i < DIGEST_SIZE; i += 4) sum = mix(sum, load_be32(digest + i));
    }
    return sum;
}
