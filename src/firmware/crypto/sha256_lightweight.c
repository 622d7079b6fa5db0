/* SHA-256 with the lightweight instructions. The special registers serve the schedule first, and then the rounds. */
#include "sha256.h"

#include <pzsim/lightweight.h>

/* A register's number must be a constant in the source. */
#define EIGHT_TIMES(step) step(0), step(1), step(2), step(3), step(4), step(5), step(6), step(7)

static void sha256_lightweight_compress(uint32_t* state, const uint8_t* block) {
    uint32_t w[64];
    for (int t = 0; t < 16; t++) w[t] = load_big_endian(block + 4 * t);
#define START_SCHEDULE(n) pz_mt_sha(n, w[(n) < 7 ? 15 - (n) : 0])
    EIGHT_TIMES(START_SCHEDULE);
    for (int t = 16; t < 64; t++) w[t] = pz_sha256_schedule(w[t - 15]);

#define START_ROUNDS(n) pz_mt_sha(n, state[n])
    EIGHT_TIMES(START_ROUNDS);
    /* Eight rounds at a time, as in the portable form. */
#define ROUND(n) pz_sha256_round(w[first + (n)], pz_sha256_constants[first + (n)])
    for (int first = 0; first < 64; first += 8) EIGHT_TIMES(ROUND);
#define ADD_RESULT(n) state[n] += pz_mf_sha(n)
    EIGHT_TIMES(ADD_RESULT);
}

const pz_hash_function pz_sha256_lightweight = SHA256_FUNCTION(sha256_lightweight_compress);
