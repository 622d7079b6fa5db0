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

void pz_long_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    SQUARE_OR_MULTIPLY(field, out, a, b, field->words / PZ_LIMB_WORDS);
}
