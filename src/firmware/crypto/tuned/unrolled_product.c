/* Products of RSA's two usual lengths in straight-line code. */
#define UNROLL _Pragma("GCC unroll 8")
#define staircase short_staircase
#include "scan.h"

#define UNROLLED_ARITHMETIC(bits)                                                                                      \
    static void multiply_##bits(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {             \
        if (a == b) {                                                                                                  \
            scan(field, (limb*)out, (const limb*)a, NULL, (bits) / 128, true);                                         \
        } else {                                                                                                       \
            scan(field, (limb*)out, (const limb*)a, (const limb*)b, (bits) / 128, false);                              \
        }                                                                                                              \
    }                                                                                                                  \
    static const pz_arithmetic arithmetic_##bits =                                                                     \
        TUNED_ARITHMETIC(pz_zone_prepare, pz_long_add, pz_long_subtract, multiply_##bits)

UNROLLED_ARITHMETIC(1024);
UNROLLED_ARITHMETIC(2048);

static void prepare(pz_field* field) {
    if (field->words == PZ_WORDS(1024)) field->arithmetic = &arithmetic_1024;
    if (field->words == PZ_WORDS(2048)) field->arithmetic = &arithmetic_2048;
    pz_tuned_arithmetic.prepare(field);
}

const pz_arithmetic pz_unrolled_arithmetic = TUNED_ARITHMETIC(prepare, pz_long_add, pz_long_subtract, pz_long_multiply);
