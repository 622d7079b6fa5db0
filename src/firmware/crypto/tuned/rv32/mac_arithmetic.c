/* The multiply-accumulate unit's products of pairs, and of any length. */
#define UNROLL
#include "mac_pair.h"
#include "mac_scan.h"

void pz_mac_long_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    SQUARE_OR_MULTIPLY(field, out, a, b, field->words / PZ_LIMB_WORDS);
}

static void mac_multiply_256(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    if (a == b) {
        mac_pair_multiply(field, field->modulus, out, a, a, true);
    } else {
        mac_pair_multiply(field, field->modulus, out, a, b, false);
    }
}

const pz_arithmetic pz_mac_pair_arithmetic =
    TUNED_ARITHMETIC(pz_zone_prepare, pz_pair_add, pz_pair_subtract, mac_multiply_256);
