/* The Keccak-f[1600] permutation: 64-bit logic and rotations by table on a 32-bit core. N is the number of calls. */
#include "runtime.h"

#ifndef N
#define N 24000
#endif

static uint8_t rotation[25], destination[25];
static uint64_t round_constant[24];

static uint64_t rotl64(uint64_t x, unsigned n) {
    return n == 0 ? x : x << n | x >> (64 - n);
}

/* As FIPS 202 defines rho, pi and iota. */
static void make_tables(void) {
    for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
        const unsigned next_y = (2 * x + 3 * y) % 5;
        rotation[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        destination[x + 5 * y] = y + 5 * next_y;
        x = y;
        y = next_y;
    }
    for (unsigned round = 0, lfsr = 1; round < 24; round++) {
        for (unsigned j = 0; j < 7; j++) {
            round_constant[round] |= (uint64_t)(lfsr & 1) << ((1U << j) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
        }
    }
}

static NOINLINE void permute(uint64_t* lanes) {
    for (unsigned round = 0; round < 24; round++) {
        uint64_t parity[5], moved[25];
        for (unsigned x = 0; x < 5; x++)
            parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
        for (unsigned x = 0; x < 5; x++) {
            const uint64_t effect = parity[(x + 4) % 5] ^ rotl64(parity[(x + 1) % 5], 1);
            for (unsigned at = x; at < 25; at += 5) moved[destination[at]] = rotl64(lanes[at] ^ effect, rotation[at]);
        }
        for (unsigned row = 0; row < 25; row += 5)
            for (unsigned x = 0; x < 5; x++)
                lanes[row + x] = moved[row + x] ^ (~moved[row + (x + 1) % 5] & moved[row + (x + 2) % 5]);
        lanes[0] ^= round_constant[round];
    }
}

uint32_t workload(void) {
    static uint64_t lanes[25];
    uint32_t sum = 0;
    make_tables();
    for (int call = 0; call < N; call++) {
        permute(lanes);
        sum = mix(sum, (uint32_t)lanes[0]);
    }
    return sum;
}
