/* Runtime for the speed workloads.
 *
 * A workload defines workload(). The runtime calls it once, prints the result
 * as eight hex digits and a newline, and exits with status 0. The result must
 * not depend on the byte order or the pointer width of the target.
 */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

uint32_t workload(void);

void print(const char* text, size_t size);

void* memcpy(void* dst, const void* src, size_t size);
void* memset(void* dst, int value, size_t size);

/* Rotations by 1 to 31 bits. */
static inline uint32_t rotl32(uint32_t x, unsigned n) {
    return x << n | x >> (32 - n);
}

static inline uint32_t rotr32(uint32_t x, unsigned n) {
    return x >> n | x << (32 - n);
}

/* Folds one word into a running checksum. */
static inline uint32_t mix(uint32_t sum, uint32_t word) {
    return (rotl32(sum, 5) ^ word) * 0x9e3779b1u + 1;
}

/* Xorshift generator. The state must not be zero. */
static inline uint32_t random32(uint32_t* state) {
    uint32_t x = *state;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    return *state = x;
}

static inline uint32_t load_le32(const uint8_t* p) {
    return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint32_t load_be32(const uint8_t* p) {
    return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static inline void store_le32(uint8_t* p, uint32_t x) {
    p[0] = x;
    p[1] = x >> 8;
    p[2] = x >> 16;
    p[3] = x >> 24;
}

static inline void store_be32(uint8_t* p, uint32_t x) {
    p[0] = x >> 24;
    p[1] = x >> 16;
    p[2] = x >> 8;
    p[3] = x;
}

#endif
