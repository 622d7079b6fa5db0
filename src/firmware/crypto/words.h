/* Operations on 32-bit words for the ciphers and hashes. Bytes may lie at any alignment. */
#pragma once

#include <stdint.h>

/* count is 1 to 31. */
static inline uint32_t rotate_right(uint32_t x, unsigned count) {
    return x >> count | x << (32 - count);
}

static inline uint32_t rotate_left(uint32_t x, unsigned count) {
    return rotate_right(x, 32 - count);
}

static inline uint32_t pick(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
    return if_clear ^ (mask & (if_set ^ if_clear));
}

static inline uint32_t majority(uint32_t a, uint32_t b, uint32_t c) {
    return (a & b) | (c & (a | b));
}

static inline uint32_t load_little_endian(const uint8_t* bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t load_big_endian(const uint8_t* bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static inline void store_little_endian(uint8_t* bytes, uint32_t word) {
    bytes[0] = word, bytes[1] = word >> 8, bytes[2] = word >> 16, bytes[3] = word >> 24;
}

static inline void store_big_endian(uint8_t* bytes, uint32_t word) {
    bytes[0] = word >> 24, bytes[1] = word >> 16, bytes[2] = word >> 8, bytes[3] = word;
}
