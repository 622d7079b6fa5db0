/* Inversion by Kaliski's binary algorithm. From u = p, v = a, r = 0 and s = 1, each step halves u or v, and after k
 * steps a r = -u 2^k and a s = v 2^k modulo p. Since u s + v r = p throughout, r and s stay below p. */
#include "limbs.h"
#include "numbers.h"

/* Lays out u, v, r and s in a row. */
static void start(const pz_field* field, pz_word* state, const pz_word* a) {
    const size_t words = field->words;
    pz_fp_copy(field, state, field->modulus);
    pz_fp_copy(field, state + words, a);
    field->arithmetic->clear(state + 2 * words, 2 * words);
    state[3 * words] = 1;
}

void pz_fp_invert_fast(const pz_field* field, pz_word* out, const pz_word* a) {
    const pz_arithmetic* on = field->arithmetic;
    const size_t words = field->words;
    if (is_zero(a, words)) {
        on->clear(out, words);
        return;
    }
    PZ_NUMBER(state, 4 * words);
    pz_word *u = state, *v = u + words, *r = v + words, *s = r + words;
    start(field, state, a);

    /* Each round makes v odd, and then takes the smaller of u and v from the larger. Names change places for free. */
    size_t steps = 0;
    for (size_t left = words;;) {
        while (v[0] % 2 == 0) {
            unsigned zeros = 1;
            while (zeros < 31 && (v[0] >> zeros) % 2 == 0) zeros++;
            on->shift_right(v, zeros, left);
            on->shift_left(r, zeros, words);
            steps += zeros;
        }
        const int order = compare(v, u, left);
        if (order == 0) break;
        if (order < 0) {
            pz_word *old_u = u, *old_r = r;
            u = v, v = old_u, r = s, s = old_r;
        }
        /* u and v only shrink, so their top limbs drop out one by one. */
        if (is_zero(v + left - on->limb_words, on->limb_words)) left -= on->limb_words;
        on->subtract_integers(v, v, u, left);
        on->add_integers(s, s, r, words);
    }
    /* The first s is now 2^steps / a, and a had a factor R that the result must have too. */
    pz_fp_power_of_two(field, u, 64 * words - steps);
    pz_fp_multiply(field, out, state + 3 * words, u);
}

/* Crypto registers above those that limbs.h uses. ODD, LIVE and SWAPPED are masks: v is odd, v is not 0, and u and v
 * have changed places. EXPONENT counts down the live steps. */
enum { ODD = 3, LIVE, SWAPPED, EXPONENT, ZERO };

/* One step, in which u stays odd: if v is odd, the larger of the two becomes v and loses the smaller. Once v is 0,
 * a step changes nothing. Subtracting 0 from 0 with the carry turns a borrow into a mask of ones. */
static inline void secure_step(pz_word* u, pz_word* v, pz_word* r, pz_word* s, size_t words) {
    pz_cr_load(ODD, v, 0);
    pz_cr_shr_carry(ODD, ODD);
    pz_cr_subc(ODD, ZERO, ZERO);
    pz_cr_not(ODD, ODD);

    pz_set_carry();
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(0, u + i, 0);
        pz_cr_load(1, v + i, 0);
        pz_cr_subc(1, 1, 0);
    }
    pz_cr_subc(0, ZERO, ZERO);
    pz_cr_and(0, 0, ODD);
    pz_cr_xor(SWAPPED, SWAPPED, 0);
    pz_mf_creg2predicate(0);

    pz_cr_clear(LIVE);
    pz_set_carry();
    FOR_EACH_LIMB(i, words) {
        load_swapped_if(u + i, v + i);
        pz_cr_store(0, u + i, 0);
        pz_cr_and(0, 0, ODD);
        pz_cr_subc(1, 1, 0);
        pz_cr_store(1, v + i, 0);
        pz_cr_or(LIVE, LIVE, 1);
    }
    pz_cr_sub(LIVE, ZERO, LIVE);
    pz_cr_subc(LIVE, ZERO, ZERO);
    pz_cr_add(EXPONENT, EXPONENT, LIVE);

    pz_reset_carry();
    FOR_EACH_LIMB_DOWN(limb, v, words) {
        pz_cr_load(0, limb, 0);
        pz_cr_shr_carry(0, 0);
        pz_cr_store(0, limb, 0);
    }

    /* s += r and r += r, each on a carry of its own. */
    pz_reset_carry();
    pz_swap_carry();
    pz_reset_carry();
    FOR_EACH_LIMB(i, words) {
        load_swapped_if(r + i, s + i);
        pz_cr_and(2, 0, ODD);
        pz_cr_addc(1, 1, 2);
        pz_cr_store(1, s + i, 0);
        pz_swap_carry();
        pz_cr_and(2, 0, LIVE);
        pz_cr_addc(0, 0, 2);
        pz_cr_store(0, r + i, 0);
        pz_swap_carry();
    }
}

/* out = 2^exponent in Montgomery form, for a secret exponent that is at most `most`. */
static void secret_power_of_two(const pz_field* field, pz_word* out, const pz_word* exponent, pz_word most) {
    PZ_NUMBER(twice, field->words);
    pz_fp_copy(field, out, field->one);
    for (size_t i = bit_length(&most, 1); i-- > 0;) {
        pz_fp_multiply(field, out, out, out);
        pz_fp_add(field, twice, out, out);
        test_bit(exponent, i);
        choose(out, twice, out, field->words);
    }
}

void pz_fp_invert_secure(const pz_field* field, pz_word* out, const pz_word* a) {
    const size_t words = field->words;
    PZ_NUMBER(state, 4 * words);
    pz_word *u = state, *v = u + words, *r = v + words, *s = r + words;
    start(field, state, a);

    pz_cr_clear(ZERO);
    pz_cr_clear(SWAPPED);
    pz_cr_clear(EXPONENT);
    pz_mt_word(EXPONENT, 64 * words, 0);
    /* Each live step takes a bit off u or v, so this many leave u = 1 and v = 0. */
    for (size_t step = 0; step < 2 * field->bits; step++) secure_step(u, v, r, s, words);

    /* r is -2^steps / a, and each swap has changed that sign. u and v are free now. */
    pz_cr_store(EXPONENT, u, 0);
    pz_cr_store(SWAPPED, v, 0);
    secret_power_of_two(field, s, u, 64 * words);
    pz_fp_multiply(field, r, r, s);
    pz_fp_negate(field, s, r);
    test_bit(v, 0);
    choose(out, r, s, words);
}
