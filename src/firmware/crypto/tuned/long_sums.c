/* Sums and differences of any length. The first pass finds out whether the modulus must come off or go on, and the
 * second applies either it or 0. */
#include "tuned.h"

enum { VALUE, OTHER, ZERO };

#define CORRECT_LIMB(instruction, offset)                                                                              \
    pz_cr_load(OTHER, modulus, offset);                                                                                \
    pz_cr_load(VALUE, a, offset);                                                                                      \
    pz_cond_mv_c(OTHER, ZERO);                                                                                         \
    instruction(VALUE, VALUE, OTHER);                                                                                  \
    pz_cr_store(VALUE, a, offset)

void pz_long_subtract_modulus_if(limb* a, const limb* modulus, size_t limbs) {
    pz_cr_clear(ZERO);
    pz_set_carry();
    for (; limbs >= 4; limbs -= 4, a += 4, modulus += 4) {
        CORRECT_LIMB(pz_cr_subc, 0);
        CORRECT_LIMB(pz_cr_subc, 16);
        CORRECT_LIMB(pz_cr_subc, 32);
        CORRECT_LIMB(pz_cr_subc, 48);
    }
    for (; limbs > 0; limbs--, a++, modulus++) {
        CORRECT_LIMB(pz_cr_subc, 0);
    }
}

void pz_long_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    const pz_word* modulus = field->modulus;
    /* The comparison with the modulus runs on carry2. */
    pz_set_carry();
    pz_swap_carry();
    pz_reset_carry();
    FOR_EACH_LIMB(i, words) {
        pz_cr_load(VALUE, a + i, 0);
        pz_cr_load(OTHER, b + i, 0);
        pz_cr_addc(VALUE, VALUE, OTHER);
        pz_cr_load(OTHER, modulus + i, 0);
        pz_cr_store(VALUE, out + i, 0);
        pz_swap_carry();
        pz_cr_subc(VALUE, VALUE, OTHER);
        pz_swap_carry();
    }
    pz_acc_carry();
    pz_long_subtract_modulus_if((limb*)out, (const limb*)modulus, words / PZ_LIMB_WORDS);
}

static inline void add_modulus_if(limb* a, const limb* modulus, size_t limbs) {
    pz_reset_carry();
    for (; limbs > 0; limbs--, a++, modulus++) {
        CORRECT_LIMB(pz_cr_addc, 0);
    }
}

void pz_long_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    pz_zone_subtract_integers(out, a, b, field->words);
    pz_cr_clear(ZERO);
    pz_cr_subc(VALUE, ZERO, ZERO);
    pz_mf_creg2predicate(VALUE);
    add_modulus_if((limb*)out, (const limb*)field->modulus, field->words / PZ_LIMB_WORDS);
}
