/* Products of any length, in loops around one staircase. */
#include "staircase.h"

static __attribute__((noinline)) void short_call(const limb* x, const limb* y, size_t products) {
    short_staircase(x, y, products);
}

static __attribute__((noinline)) void long_call(const limb* x, const limb* y, size_t products) {
    for (size_t skipped = (products - 1) / (2 * MOST_STEPS) * MOST_STEPS; products > 0; skipped -= MOST_STEPS) {
        short_call(x - skipped, y + skipped, products - 2 * skipped);
        products = 2 * skipped;
    }
}

PZ_INLINE void staircase(const limb* x, const limb* y, size_t products) {
    __builtin_expect(products <= 2 * MOST_STEPS, 1) ? short_call(x, y, products) : long_call(x, y, products);
}

#define UNROLL
#include "scan.h"

static __attribute__((noinline)) void long_square(const pz_field* field, pz_word* out, const pz_word* a) {
    scan(field, (limb*)out, (const limb*)a, NULL, field->words / PZ_LIMB_WORDS, true);
}

static __attribute__((noinline)) void long_product(const pz_field* field, pz_word* out, const pz_word* a,
                                                   const pz_word* b) {
    scan(field, (limb*)out, (const limb*)a, (const limb*)b, field->words / PZ_LIMB_WORDS, false);
}

void pz_long_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    a == b ? long_square(field, out, a) : long_product(field, out, a, b);
}

static const pz_arithmetic pair_arithmetic =
    TUNED_ARITHMETIC(pz_zone_prepare, pz_pair_add, pz_pair_subtract, pz_pair_multiply);

static void prepare(pz_field* field) {
    if (field->words == PAIR_WORDS) field->arithmetic = &pair_arithmetic;
    pz_zone_prepare(field);
}

const pz_arithmetic pz_tuned_arithmetic = TUNED_ARITHMETIC(prepare, pz_long_add, pz_long_subtract, pz_long_multiply);
