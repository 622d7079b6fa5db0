/* What the forms of AES share. A column is a word with row 0 in its lowest byte. With T-tables, decryption is
 * FIPS 197's equivalent inverse cipher, so both directions have one shape. */
#pragma once

#include "words.h"

#include <pzsim/crypto.h>
#include <pzsim/firmware.h>

/* By direction. tables[row][x] is what S-box input x in that row adds to its mixed column. */
extern const uint8_t pz_aes_sboxes[2][256];
extern const uint32_t pz_aes_tables[2][4][256];
/* Each byte times 2, 3, 9, 11, 13 and 14. */
extern const uint8_t pz_aes_multiples[256][6];

/* `sbox` is the forward one in both directions; secrets decide the addresses in it. */
void pz_aes_expand_key(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction,
                       const uint8_t* sbox);

/* The loops of a round run four times, and must vanish so that the state stays in registers. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared here. */
#define FOR_EACH_OF_FOUR(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < 4; i++)

/* The column to which ShiftRows moves a byte. */
PZ_INLINE unsigned shifted(unsigned column, unsigned row, pz_direction direction) {
    return (direction == PZ_ENCRYPT ? column - row : column + row) % 4;
}

/* Doubles four elements of GF(2^8). */
PZ_INLINE uint32_t double_bytes(uint32_t x) {
    const uint32_t top = x & 0x80808080;
    return (x ^ top) << 1 ^ ((top - (top >> 7)) & 0x1b1b1b1b);
}

PZ_INLINE uint32_t mix_column(uint32_t x, pz_direction direction) {
    /* The inverse matrix is the forward one times 4 x^2 + 5. */
    if (direction == PZ_DECRYPT) x ^= double_bytes(double_bytes(x ^ rotate_right(x, 16)));
    const uint32_t next = rotate_right(x, 8), pair = x ^ next;
    return double_bytes(pair) ^ next ^ rotate_right(pair, 16);
}

PZ_INLINE void load_block(uint32_t* state, const uint8_t* in, const uint32_t* round_key) {
    FOR_EACH_OF_FOUR(column) state[column] = load_little_endian(in + 4 * column) ^ round_key[column];
}

PZ_INLINE void store_block(uint8_t* out, const uint32_t* state, const uint32_t* round_key) {
    FOR_EACH_OF_FOUR(column) store_little_endian(out + 4 * column, state[column] ^ round_key[column]);
}
