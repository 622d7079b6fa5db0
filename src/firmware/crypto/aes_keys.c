/* The AES key schedule in software. */
#include "aes_schedule.h"

static inline uint32_t substitute_word(const uint8_t* sbox, uint32_t x, bool rotates) {
    if (rotates) x = rotate_right(x, 8);
    return sbox[x & 0xff] | sbox[x >> 8 & 0xff] << 8 | sbox[x >> 16 & 0xff] << 16 | (uint32_t)sbox[x >> 24] << 24;
}

static inline uint32_t unmix_column(uint32_t column) {
    return mix_column(column, PZ_DECRYPT);
}

void pz_aes_expand_key(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction,
                       const uint8_t* sbox) {
    expand_key(keys, key, key_bytes, direction, substitute_word, sbox);
    if (direction == PZ_DECRYPT) invert_schedule(keys, unmix_column);
}
