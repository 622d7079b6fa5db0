/* AES-128 with T-tables computed at start. N is the number of passes; each
 * takes a new key and encrypts a 4 KiB buffer in place in CBC mode. */
#include "runtime.h"

#ifndef N
#define N 3250
#endif

enum { ROUNDS = 10, KEY_WORDS = 4 * (ROUNDS + 1), BUFFER_SIZE = 4096 };

static uint8_t sbox[256];
static uint32_t table[4][256];
static uint8_t buffer[BUFFER_SIZE];

/* Multiplies by x in GF(2^8). */
static uint32_t times2(uint32_t a) {
    return a << 1 ^ (a >> 7) * 0x11b;
}

static void make_tables(void) {
    uint8_t power[255], inverse[256];
    for (uint32_t i = 0, a = 1; i < 255; i++, a ^= times2(a)) power[i] = a;
    inverse[0] = 0;
    for (int i = 0; i < 255; i++) inverse[power[i]] = power[(255 - i) % 255];

    for (int i = 0; i < 256; i++) {
        uint32_t a = inverse[i];
        uint32_t spread = a ^ a << 1 ^ a << 2 ^ a << 3 ^ a << 4;
        uint32_t s = (spread ^ spread >> 8 ^ 0x63) & 0xff;
        sbox[i] = s;
        table[0][i] = times2(s) | s << 8 | s << 16 | (times2(s) ^ s) << 24;
        for (int row = 1; row < 4; row++) table[row][i] = rotl32(table[0][i], 8 * row);
    }
}

/* One output column of a full round; row 0 comes from a, row 1 from b, ... */
static inline uint32_t column(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return table[0][a & 0xff] ^ table[1][b >> 8 & 0xff] ^ table[2][c >> 16 & 0xff] ^ table[3][d >> 24];
}

/* The same without MixColumns. */
static inline uint32_t last_column(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return sbox[a & 0xff] | sbox[b >> 8 & 0xff] << 8 | sbox[c >> 16 & 0xff] << 16 | (uint32_t)sbox[d >> 24] << 24;
}

/* Fills the schedule from its first four words. */
static void expand_key(uint32_t* key) {
    uint32_t constant = 1;
    for (int i = 4; i < KEY_WORDS; i++) {
        uint32_t t = key[i - 1];
        if (i % 4 == 0) {
            t = rotr32(last_column(t, t, t, t), 8) ^ constant;
            constant = times2(constant);
        }
        key[i] = key[i - 4] ^ t;
    }
}

static NOINLINE void encrypt_block(uint32_t* state, const uint32_t* key) {
    uint32_t a = state[0] ^ key[0], b = state[1] ^ key[1];
    uint32_t c = state[2] ^ key[2], d = state[3] ^ key[3];

    for (int round = 1; round < ROUNDS; round++) {
        key += 4;
        uint32_t next_a = column(a, b, c, d) ^ key[0];
        uint32_t next_b = column(b, c, d, a) ^ key[1];
        uint32_t next_c = column(c, d, a, b) ^ key[2];
        d = column(d, a, b, c) ^ key[3];
        a = next_a;
        b = next_b;
        c = next_c;
    }
    state[0] = last_column(a, b, c, d) ^ key[4];
    state[1] = last_column(b, c, d, a) ^ key[5];
    state[2] = last_column(c, d, a, b) ^ key[6];
    state[3] = last_column(d, a, b, c) ^ key[7];
}

uint32_t workload(void) {
    uint32_t key[KEY_WORDS], chain[4] = {0}, seed = 0x5eedae50, sum = 0;

    make_tables();
    for (int i = 0; i < BUFFER_SIZE; i++) buffer[i] = random32(&seed);

    for (int pass = 0; pass < N; pass++) {
        for (int i = 0; i < 4; i++) key[i] = random32(&seed);
        expand_key(key);
        for (uint8_t* block = buffer; block < buffer + BUFFER_SIZE; block += 16) {
            for (int i = 0; i < 4; i++) chain[i] ^= load_le32(block + 4 * i);
            encrypt_block(chain, key);
            for (int i = 0; i < 4; i++) store_le32(block + 4 * i, chain[i]);
        }
        for (int i = 0; i < 4; i++) sum = mix(sum, chain[i]);
    }
    return sum;
}
