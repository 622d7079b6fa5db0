/* The protected zone from C. docs/zone.md is the manual.
 *
 * Each instruction is a macro pz_MNEMONIC that takes zone registers by number. The pz_crypto_ functions below work on
 * values in memory instead. They overwrite cr6 and cr7, move no value through a base register unless they take or
 * return one, and take the same cycles for all values. A result may be one of the operands. */
#ifndef PZSIM_ZONE_H
#define PZSIM_ZONE_H

#ifdef __or1k__
#error "the OpenRISC core has no protected zone; build with --machine zone or --machine zone-xtensa"
#endif

#include <pzsim/firmware.h>
#include <pzsim/zone_intrinsics.h>

#if defined(__cplusplus) && !defined(_Static_assert)
#define _Static_assert static_assert
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* 128 bits, lowest word first. It lies in the scratchpad if it is PZ_LOCAL or a local variable under pz_zone_call. */
typedef struct crypto_register {
    uint32_t word[4];
} __attribute__((aligned(16))) crypto_register;

/* Unlike an assignment, this keeps the value out of the base registers. */
PZ_INLINE void pz_crypto_copy(crypto_register* result, const crypto_register* a) {
    pz_cr_load(6, a, 0);
    pz_cr_store(6, result, 0);
}

PZ_INLINE void pz_crypto_set(crypto_register* result, uint32_t value) {
    pz_cr_clear(6);
    pz_mt_word(6, value, 0);
    pz_cr_store(6, result, 0);
}

PZ_INLINE void pz_crypto_load_pair_(const crypto_register* a, const crypto_register* b) {
    pz_cr_load(6, a, 0);
    pz_cr_load(7, b, 0);
}

#define PZ_CRYPTO_BINARY_(name, instruction)                                                                           \
    PZ_INLINE void name(crypto_register* result, const crypto_register* a, const crypto_register* b) {                 \
        pz_crypto_load_pair_(a, b);                                                                                    \
        instruction(6, 6, 7);                                                                                          \
        pz_cr_store(6, result, 0);                                                                                     \
    }

/* The first four set the carry, which after a subtraction is 1 if nothing was borrowed. addc and subc also use it. */
PZ_CRYPTO_BINARY_(pz_crypto_add, pz_cr_add)
PZ_CRYPTO_BINARY_(pz_crypto_addc, pz_cr_addc)
PZ_CRYPTO_BINARY_(pz_crypto_sub, pz_cr_sub)
PZ_CRYPTO_BINARY_(pz_crypto_subc, pz_cr_subc)
PZ_CRYPTO_BINARY_(pz_crypto_and, pz_cr_and)
PZ_CRYPTO_BINARY_(pz_crypto_or, pz_cr_or)
PZ_CRYPTO_BINARY_(pz_crypto_xor, pz_cr_xor)

PZ_INLINE void pz_crypto_not(crypto_register* result, const crypto_register* a) {
    pz_cr_load(6, a, 0);
    pz_cr_not(6, 6);
    pz_cr_store(6, result, 0);
}

/* The count is taken modulo 128. */
PZ_INLINE void pz_crypto_shl(crypto_register* result, const crypto_register* a, uint32_t count) {
    pz_cr_load(6, a, 0);
    pz_cr_shl(6, 6, count);
    pz_cr_store(6, result, 0);
}

PZ_INLINE void pz_crypto_shr(crypto_register* result, const crypto_register* a, uint32_t count) {
    pz_cr_load(6, a, 0);
    pz_cr_shr(6, 6, count);
    pz_cr_store(6, result, 0);
}

/* high:low = a * b. It also overwrites crypto_hi and crypto_lo. */
PZ_INLINE void pz_crypto_mul(crypto_register* high, crypto_register* low, const crypto_register* a,
                             const crypto_register* b) {
    pz_crypto_load_pair_(a, b);
    pz_cr_mul(6, 7);
    pz_mf_lo(6);
    pz_mf_hi(7);
    pz_cr_store(6, low, 0);
    pz_cr_store(7, high, 0);
}

/* These three answer in the predicate. */
PZ_INLINE void pz_crypto_equal(const crypto_register* a, const crypto_register* b) {
    pz_crypto_load_pair_(a, b);
    pz_cr_equal(6, 7);
}

PZ_INLINE void pz_crypto_less(const crypto_register* a, const crypto_register* b) {
    pz_crypto_load_pair_(a, b);
    pz_cr_less(6, 7);
}

/* Shifts the top bit out of `bits`. */
PZ_INLINE void pz_crypto_next_bit(crypto_register* bits) {
    pz_cr_load(6, bits, 0);
    pz_mf_creg2predicate(6);
    pz_cr_store(6, bits, 0);
}

/* result = predicate ? if_set : if_clear */
PZ_INLINE void pz_crypto_select(crypto_register* result, const crypto_register* if_set,
                                const crypto_register* if_clear) {
    pz_crypto_load_pair_(if_clear, if_set);
    pz_cond_mv(6, 7);
    pz_cr_store(6, result, 0);
}

/* Clears every register of the zone and the scratchpad's free part. Call it outside pz_zone_call. */
void pz_zone_erase(void);

#ifdef __cplusplus
}
#endif
#endif
