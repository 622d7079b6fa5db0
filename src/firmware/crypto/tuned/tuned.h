/* What the files of the tuned code share. */
#pragma once

#include "../limbs.h"
#include "../numbers.h"
#include "../zone_integers.h"

/* A pair is a number of two limbs, 129 to 256 bits, and has code of its own. */
enum { PAIR_WORDS = 2 * PZ_LIMB_WORDS, LIMB_BYTES = 16 };

/* A pointer to one of these moves by limbs. */
typedef crypto_register limb;

/* A tuned arithmetic's product notices when both factors are one object, and then squares. */
#define TUNED_ARITHMETIC(prepare_function, add_function, subtract_function, multiply_function)                         \
    {                                                                                                                  \
        .prepare = (prepare_function), .add = (add_function), .subtract = (subtract_function),                         \
        .multiply = (multiply_function), ZONE_COMMON_OPERATIONS                                                        \
    }

/* Calls a scan() that is in scope, on n limbs. */
#define SQUARE_OR_MULTIPLY(field, out, a, b, n)                                                                        \
    ((a) == (b) ? scan(field, (limb*)(out), (const limb*)(a), NULL, n, true)                                           \
                : scan(field, (limb*)(out), (const limb*)(a), (const limb*)(b), n, false))

pz_binary pz_long_add, pz_long_subtract, pz_long_multiply, pz_mac_long_multiply, pz_pair_add, pz_pair_subtract;

/* a = a - modulus if the predicate is set. */
void pz_long_subtract_modulus_if(limb* a, const limb* modulus, size_t limbs);

extern const pz_arithmetic pz_pair_arithmetic, pz_mac_pair_arithmetic;

/* Copies `words` words from row `index` of a table, whose rows lie `stride` words apart. It reads every row.
 * Requires: index < rows <= 128; rows is even. Secret: index and the table. */
void pz_select_row(pz_word* out, const pz_word* table, size_t words, size_t stride, size_t rows, unsigned index);

/* 1 / a in Montgomery form, and 0 for 0, by whichever constant-time method is faster at this length. */
pz_unary pz_fp_invert_tuned;

/* `count` bits of a from bit `low` up, where those from bit `end` up count as 0. Only a is secret. */
static inline unsigned bits_at(const pz_word* a, size_t low, unsigned count, size_t end) {
    if (low >= end) return 0;
    if (count > end - low) count = end - low;
    pz_word bits = a[low / 32] >> low % 32;
    if (low % 32 + count > 32) bits |= a[low / 32 + 1] << (32 - low % 32);
    return bits & ((1U << count) - 1);
}

/* predicate = the lowest bit of a word, which may be secret. */
static inline void test_lowest_bit(pz_word bits) {
    pz_mt_word(0, bits << 31, 3);
    pz_mf_creg2predicate(0);
}
