/* Modular arithmetic on the zone's 128-bit units. Every correction is computed, and a predicated move keeps or drops
 * it, as in section 7.1 of the zone's paper. */
#include "limbs.h"
#include "zone_integers.h"

void pz_zone_clear(pz_word* out, size_t words) {
    pz_cr_clear(0);
    FOR_EACH_LIMB(i, words) pz_cr_store(0, out + i, 0);
}

void pz_zone_copy(pz_word* out, const pz_word* a, size_t words) {
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, a + i, 0);
        pz_cr_store(0, out + i, 0);
    }
}

/* Leaves the carry out in carry. */
inline void pz_zone_add_integers(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    pz_reset_carry();
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, a + i, 0);
        pz_cr_load(1, b + i, 0);
        pz_cr_addc(0, 0, 1);
        pz_cr_store(0, out + i, 0);
    }
}

/* Leaves carry = 1 if nothing was borrowed. */
inline void pz_zone_subtract_integers(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    pz_set_carry();
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, a + i, 0);
        pz_cr_load(1, b + i, 0);
        pz_cr_subc(0, 0, 1);
        pz_cr_store(0, out + i, 0);
    }
}

/* In both shifts cr1 holds the bits that cross over from the limb before. */
void pz_zone_shift_left(pz_word* a, unsigned count, size_t words) {
    pz_cr_clear(1);
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, a + i, 0);
        pz_cr_shl(2, 0, count);
        pz_cr_or(2, 2, 1);
        pz_cr_store(2, a + i, 0);
        pz_cr_shr(1, 0, 128 - count);
    }
}

void pz_zone_shift_right(pz_word* a, unsigned count, size_t words) {
    pz_cr_clear(1);
    FOR_EACH_LIMB_DOWN(limb, a, words) {
        pz_cr_load(0, limb, 0);
        pz_cr_shr(2, 0, count);
        pz_cr_or(2, 2, 1);
        pz_cr_store(2, limb, 0);
        pz_cr_shl(1, 0, 128 - count);
    }
}

/* out = carry:value, less the modulus if that is not negative. The two must not overlap. */
static inline void reduce_once(const pz_field* field, pz_word* out, const pz_word* value, size_t words) {
    pz_swap_carry();
    pz_zone_subtract_integers(out, value, field->modulus, words);
    pz_acc_carry();
    choose(out, out, value, words);
}

static void zone_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    PZ_NUMBER(sum, words);
    pz_zone_add_integers(sum, a, b, words);
    reduce_once(field, out, sum, words);
}

static void zone_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    PZ_NUMBER(difference, words);
    pz_zone_subtract_integers(difference, a, b, words);
    pz_reset_predicate();
    pz_or_predicate();
    pz_zone_add_integers(out, difference, field->modulus, words);
    choose(out, difference, out, words);
}

void pz_zone_negate(const pz_field* field, pz_word* out, const pz_word* a) {
    const size_t words = field->words;
    const pz_word* modulus = field->modulus;
    test_zero(a, words);
    pz_set_carry();
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, a + i, 0);
        pz_cr_load(1, modulus + i, 0);
        pz_cr_subc(1, 1, 0);
        pz_cond_mv(1, 0);
        pz_cr_store(1, out + i, 0);
    }
}

/* The crypto registers of the multiplication. */
enum { FACTOR, HIGH, SUM, OPERAND, INVERSE, TOP, OVERFLOW, ZERO };

/* HIGH:SUM = *t + FACTOR * *operand + HIGH */
static inline void multiply_and_add(const pz_word* t, const pz_word* operand) {
    pz_cr_load(OPERAND, operand, 0);
    pz_cr_mul(OPERAND, FACTOR);
    pz_cr_load(SUM, t, 0);
    pz_cr_add(SUM, SUM, HIGH);
    pz_cr_addc(HIGH, ZERO, ZERO);
    pz_mf_lo(OPERAND);
    pz_cr_add(SUM, SUM, OPERAND);
    pz_mf_hi(OPERAND);
    pz_cr_addc(HIGH, HIGH, OPERAND);
}

/* Montgomery's product by coarsely integrated operand scanning. The running sum is OVERFLOW:TOP:t. */
static void zone_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    const pz_word* modulus = field->modulus;
    PZ_NUMBER(t, words);
    pz_zone_clear(t, words);
    pz_cr_clear(ZERO);
    pz_cr_clear(TOP);
    pz_cr_load(INVERSE, field->inverse, 0);
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(FACTOR, b + i, 0);
        pz_cr_clear(HIGH);
        FOR_EACH_LIMB(j, words) {
            multiply_and_add(t + j, a + j);
            pz_cr_store(SUM, t + j, 0);
        }
        pz_cr_add(TOP, TOP, HIGH);
        pz_cr_addc(OVERFLOW, ZERO, ZERO);

        /* Adding this multiple of the modulus clears the lowest limb, which is then dropped. */
        pz_cr_load(FACTOR, t, 0);
        pz_cr_mul(FACTOR, INVERSE);
        pz_cr_clear(HIGH);
        pz_mf_lo(FACTOR);
        multiply_and_add(t, modulus);
        for (size_t j = PZ_LIMB_WORDS; j < words; j += PZ_LIMB_WORDS) {
            multiply_and_add(t + j, modulus + j);
            pz_cr_store(SUM, t + j - PZ_LIMB_WORDS, 0);
        }
        pz_cr_add(SUM, TOP, HIGH);
        pz_cr_store(SUM, t + words - PZ_LIMB_WORDS, 0);
        pz_cr_addc(TOP, OVERFLOW, ZERO);
    }
    pz_cr_shr_carry(TOP, TOP);
    reduce_once(field, out, t, words);
}

/* Newton's step x = x (2 + m x) doubles the bits in which x is -1 / m. With x = -m there are three. */
void pz_zone_prepare(pz_field* field) {
    enum { M, X, TWO, STEP };
    pz_cr_load(M, field->modulus, 0);
    pz_cr_clear(TWO);
    pz_cr_sub(X, TWO, M);
    pz_mt_word(TWO, 2, 0);
    for (unsigned bits = 3; bits < 128; bits *= 2) {
        pz_cr_mul(M, X);
        pz_mf_lo(STEP);
        pz_cr_add(STEP, STEP, TWO);
        pz_cr_mul(STEP, X);
        pz_mf_lo(X);
    }
    pz_cr_store(X, field->inverse, 0);
}

const pz_arithmetic pz_zone_arithmetic = {
    .prepare = pz_zone_prepare,
    .add = zone_add,
    .subtract = zone_subtract,
    .multiply = zone_multiply,
    ZONE_COMMON_OPERATIONS,
};
