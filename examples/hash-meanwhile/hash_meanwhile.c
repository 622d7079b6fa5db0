/* Hashes a message on the core while the co-processor inverts numbers, and compares that with one after the other. */
#include <pzsim/b233.h>
#include <pzsim/crypto.h>
#include <pzsim/firmware.h>
#include <stdio.h>

enum { NUMBERS = 8, MESSAGE_BYTES = 4096, INVERSES = NUMBERS, PRODUCT = 2 * NUMBERS };

static uint8_t message[MESSAGE_BYTES];

static bool are_inverses(void) {
    uint32_t wrong = 0;
    for (unsigned n = 0; n < NUMBERS; n++) {
        pz_b233_start(PZ_B233_COMMAND(PZ_FP_MULTIPLY, PRODUCT, n, INVERSES + n));
        pz_b233_wait();
        for (unsigned i = 0; i < PZ_B233_WORDS; i++) wrong |= pz_b233.operands[PRODUCT][i] ^ (i == 0);
    }
    return wrong == 0;
}

static bool run(bool overlaps) {
    for (unsigned n = 0; n < NUMBERS; n++) {
        for (unsigned i = 0; i < PZ_B233_WORDS; i++) {
            pz_b233.operands[n][i] = i + 1 < PZ_B233_WORDS ? 0x9e3779b9 * (8 * n + i + 1) : 0xab;
            pz_b233.operands[INVERSES + n][i] = 0;
        }
    }
    pz_hash hash;
    uint8_t digest[32];
    const uint64_t start = pz_cycles();
    pz_hash_init(&hash, &pz_sha256);
    for (unsigned n = 0; n < NUMBERS; n++) {
        pz_b233_start(PZ_B233_COMMAND(PZ_FP_INVERT, INVERSES + n, n, 0));
        if (!overlaps) pz_b233_wait();
        pz_hash_update(&hash, message + n * (MESSAGE_BYTES / NUMBERS), MESSAGE_BYTES / NUMBERS);
    }
    pz_hash_final(&hash, digest);
    pz_b233_wait();
    const uint64_t cycles = pz_cycles() - start;

    printf("%s: %llu cycles, SHA-256 ", overlaps ? "at once" : "in turn", cycles);
    for (size_t i = 0; i < sizeof digest; i++) printf("%02x", digest[i]);
    printf("\n");
    return are_inverses();
}

int main(void) {
    for (size_t i = 0; i < sizeof message; i++) message[i] = (uint8_t)i;
    return run(false) && run(true) ? 0 : 1;
}
