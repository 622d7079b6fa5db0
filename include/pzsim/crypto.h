/* The crypto library for firmware; `pzsim cc` links it. docs/crypto-library.md has examples.
 *
 * Nothing here allocates or keeps state: temporaries are on the stack. Call it through pz_zone_call, with secrets and
 * outputs in the scratchpad, and no secret leaves the zone. The crypto registers are not preserved.
 *
 * Constant-time means that no secret decides a branch, or an address outside the scratchpad. A modulus, a curve and all
 * lengths are public. An output may be the same object as an input. */
#ifndef PZSIM_CRYPTO_H
#define PZSIM_CRYPTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Numbers: arrays of words, lowest first, in whole 128-bit limbs ---- */

typedef uint32_t pz_word;

#define PZ_LIMB_WORDS 4
/* The words of a number of that many bits. */
#define PZ_WORDS(bits) (((bits) + 127) / 128 * PZ_LIMB_WORDS)
/* Declares a number. */
#define PZ_NUMBER(name, words) pz_word name[words] __attribute__((aligned(16)))

/* ---- Arithmetic modulo an odd number, in Montgomery form ---- */

typedef struct pz_field pz_field;
typedef void pz_unary(const pz_field* field, pz_word* out, const pz_word* a);
typedef void pz_binary(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b);

/* The operations that everything else is built on. */
typedef struct pz_arithmetic {
    size_t limb_words;
    void (*prepare)(pz_field* field); /* sets field->inverse, and may put in an arithmetic for that length */
    pz_binary *add, *subtract, *multiply;
    pz_unary* negate;
    /* On plain integers; what is carried or shifted out is lost. A shift is by 1 to 31 bits. */
    void (*clear)(pz_word* out, size_t words);
    void (*copy)(pz_word* out, const pz_word* a, size_t words);
    void (*add_integers)(pz_word* out, const pz_word* a, const pz_word* b, size_t words);
    void (*subtract_integers)(pz_word* out, const pz_word* a, const pz_word* b, size_t words);
    void (*shift_left)(pz_word* a, unsigned count, size_t words);
    void (*shift_right)(pz_word* a, unsigned count, size_t words);
} pz_arithmetic;

extern const pz_arithmetic pz_zone_arithmetic; /* on the zone's 128-bit units; constant-time */
extern const pz_arithmetic pz_core_arithmetic; /* portable C on 32-bit words; not constant-time */
/* Faster forms of pz_zone_arithmetic, which serve wherever that is needed. docs/tuned.md has their methods.
 * A product whose factors are one object is a square, and faster still. Those for RSA are the same, with 15 to 40 KB
 * of straight-line code for 1024 and 2048 bits. */
extern const pz_arithmetic pz_tuned_arithmetic, pz_tuned_rsa_arithmetic;
#ifdef __riscv
extern const pz_arithmetic pz_mac_arithmetic, pz_mac_rsa_arithmetic; /* need the extension zone_mac */
#endif

struct pz_field {
    PZ_NUMBER(inverse, PZ_LIMB_WORDS); /* -1 / modulus, in one limb */
    const pz_arithmetic* arithmetic;
    const pz_word* modulus;
    size_t bits;        /* of the modulus */
    size_t words;       /* of an element: those that the arithmetic reads and writes */
    pz_word* one;       /* R, which is 2^(32 words) */
    pz_word* r_squared; /* R^2 */
};

/* Requires: modulus is odd, at least 3, and has `words` words; storage has twice as many. Both outlive the field. */
void pz_field_init(pz_field* field, const pz_arithmetic* arithmetic, const pz_word* modulus, size_t words,
                   pz_word* storage);

/* Declares `pz_field* name` and sets it up, all on the stack. */
#define PZ_FIELD(name, arithmetic, modulus, words)                                                                     \
    PZ_NUMBER(name##_storage, 2 * (words));                                                                            \
    pz_field name[1];                                                                                                  \
    pz_field_init(name, arithmetic, modulus, words, name##_storage)

/* Into Montgomery form, from any number of field->words words, and back. */
pz_unary pz_fp_enter, pz_fp_leave;

static inline void pz_fp_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    field->arithmetic->add(field, out, a, b);
}
static inline void pz_fp_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    field->arithmetic->subtract(field, out, a, b);
}
static inline void pz_fp_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    field->arithmetic->multiply(field, out, a, b);
}
static inline void pz_fp_copy(const pz_field* field, pz_word* out, const pz_word* a) {
    field->arithmetic->copy(out, a, field->words);
}
static inline void pz_fp_negate(const pz_field* field, pz_word* out, const pz_word* a) {
    field->arithmetic->negate(field, out, a);
}
pz_unary pz_fp_times_minus_2;

/* 1 / a for a prime modulus, and 0 for 0. */
pz_unary pz_fp_invert_fast;   /* its time depends on a */
pz_unary pz_fp_invert_secure; /* constant-time; needs pz_zone_arithmetic */

/* ---- Extension fields ----
 * An element of degree 1, 2 or 4 is that many elements of Fp in a row: (c0 + c1 u) + (c2 + c3 u) v, where v^2 = u.
 * u^2 = -1 if p = 3 mod 4, and -2 if p = 5 mod 8. Degree 4 needs the second kind of prime. */

void pz_fpk_add(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b);
void pz_fpk_subtract(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b);
void pz_fpk_multiply(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, const pz_word* b);
/* `invert` is one of the two inversions in Fp. */
void pz_fpk_invert(const pz_field* field, size_t degree, pz_word* out, const pz_word* a, pz_unary* invert);

/* ---- Modular exponentiation, on ordinary numbers of field->words words ---- */

/* Fixed windows; the time depends on the exponent. Takes 2^window_bits - 1 numbers of stack.
 * Requires: window_bits is 1, 2, 3 or 4. */
void pz_modexp_fast(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent,
                    unsigned window_bits);
/* The Montgomery ladder; constant-time.
 * Requires: pz_zone_arithmetic; the exponent has no more bits than the modulus. */
void pz_modexp_secure(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent);
/* Fixed windows; constant-time. Takes 2^window_bits + 3 numbers of stack.
 * Requires: as pz_modexp_secure; window_bits is from 1 to 7. */
void pz_modexp_tuned(const pz_field* field, pz_word* out, const pz_word* base, const pz_word* exponent,
                     unsigned window_bits);

/* ---- Elliptic curves y^2 = x^3 + a x + b over Fp, for p above 3 ---- */

typedef struct pz_curve {
    const pz_field* field;
    const pz_word* a; /* in Montgomery form */
} pz_curve;

/* A point is X, Y and Z in a row, in Montgomery form, and stands for (X / Z^2, Y / Z^3). Z = 0 is infinity.
 * Both are constant-time on pz_zone_arithmetic. Unless it is NULL, `slope` gets the line's slope times the new Z.
 * Requires of the addition: neither point is infinity, and they differ. */
void pz_point_double(const pz_curve* curve, pz_word* out, const pz_word* p, pz_word* slope);
void pz_point_add(const pz_curve* curve, pz_word* out, const pz_word* p, const pz_word* q, pz_word* slope);

/* k (x, y), on ordinary numbers. They return whether that is infinity, and then give (0, 0).
 * Requires: (x, y) is on the curve, which is not checked; k has PZ_WORDS(k_bits) words and is below 2^k_bits. */
/* Signed digits; the time depends on k. */
bool pz_ecmul_fast(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                   const pz_word* k, size_t k_bits);
/* The Montgomery ladder; constant-time. Needs pz_zone_arithmetic. */
bool pz_ecmul_secure(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                     const pz_word* k, size_t k_bits);
/* Signed fixed windows; constant-time. Needs pz_zone_arithmetic, and about 90 numbers of stack. */
bool pz_ecmul_tuned(const pz_curve* curve, pz_word* out_x, pz_word* out_y, const pz_word* x, const pz_word* y,
                    const pz_word* k, size_t k_bits);

/* ---- X25519 of RFC 7748, on the zone; constant-time ----
 * Each operand is 32 bytes at any alignment. Every u is taken, and one of low order gives 32 zeros. */

void pz_x25519(uint8_t* out, const uint8_t* scalar, const uint8_t* u);
#ifdef __riscv
void pz_x25519_mac(uint8_t* out, const uint8_t* scalar, const uint8_t* u); /* needs the extension zone_mac */
#endif

/* ---- The reduced Tate pairing, on the zone ---- */

/* Ordinary numbers of `words` words. */
typedef struct pz_pairing_curve {
    size_t degree; /* the embedding degree k: 2 or 4 */
    size_t words;
    const pz_word *p, *a, *order;
    const pz_word* exponent[2]; /* (p^(k/2) + 1) / order, as digits to the base p, lowest first */
    const pz_word* frobenius;   /* for k = 4: (-2)^((p - 1) / 4) */
} pz_pairing_curve;

extern const pz_pairing_curve pz_curve_k2, pz_curve_nk4, pz_curve_kw4;

/* All take ordinary numbers and are constant-time in Q. `out` gets k elements.
 * Requires: P, on the curve, and Q, on its twist, have the curve's order, which is not checked. */

/* For k = 4. The coordinates of Q have two elements each. */
void pz_tate_k4(const pz_pairing_curve* curve, pz_word* out, const pz_word* p_x, const pz_word* p_y, const pz_word* q_x,
                const pz_word* q_y);

/* For k = 2, in two steps. The lines depend on P alone, which is public, so they may lie in ordinary memory.
 * They are three elements for each doubling and each addition of Miller's loop. */
#define PZ_CURVE_K2_LINE_WORDS (160 * 3 * PZ_WORDS(512))
void pz_tate_k2_precompute(const pz_pairing_curve* curve, pz_word* lines, const pz_word* p_x, const pz_word* p_y);
void pz_tate_k2(const pz_pairing_curve* curve, pz_word* out, const pz_word* lines, const pz_word* q_x,
                const pz_word* q_y);

/* For either k, in one step, on pz_zone_arithmetic or a faster form. It is constant-time in P too.
 * Requires: the order, and for k = 4 the exponent's digits, are below 2^256; `words` is at least PZ_WORDS(256). */
void pz_tate_tuned(const pz_pairing_curve* curve, const pz_arithmetic* arithmetic, pz_word* out, const pz_word* p_x,
                   const pz_word* p_y, const pz_word* q_x, const pz_word* q_y);

/* ---- AES ----
 * A context serves one direction. key_bytes is 16, 24 or 32, and a block is 16 bytes at any alignment. */

typedef enum { PZ_ENCRYPT, PZ_DECRYPT } pz_direction;

typedef struct pz_aes_keys {
    uint32_t round_keys[60];
    uint16_t rounds;
    uint16_t direction;
} pz_aes_keys;

/* T-tables in ordinary memory, without the zone. Secrets decide its addresses. */
void pz_aes_base_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_base_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in);

/* A byte at a time, with 2 KB of tables. Secrets decide its addresses. */
void pz_aes_bytewise_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_bytewise_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in);

/* With the lightweight instructions; constant-time. */
void pz_aes_lightweight_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_lightweight_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in);

/* With RISC-V's Zkne and Zknd; constant-time. */
void pz_aes_scalar_crypto_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_scalar_crypto_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in);

/* These two hold their tables, and are constant-time when the context is in the scratchpad. */
typedef struct pz_aes_small {
    pz_aes_keys keys;
    uint8_t sbox[256];
} pz_aes_small;
void pz_aes_small_init(pz_aes_small* aes, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_small_block(const pz_aes_small* aes, uint8_t* out, const uint8_t* in);

typedef struct pz_aes_fast {
    pz_aes_small small;
    uint32_t tables[4][256];
} pz_aes_fast;
void pz_aes_fast_init(pz_aes_fast* aes, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_aes_fast_block(const pz_aes_fast* aes, uint8_t* out, const uint8_t* in);

/* ---- DES and triple DES ----
 * Both are broken, and are here to be measured. A context serves one direction. key_bytes is 8, or 24 for three keys
 * (encrypt, decrypt, encrypt); parity bits are ignored. A block is 8 bytes at any alignment. */

typedef struct pz_des_keys {
    uint32_t round_keys[3][16][2]; /* in the order of use, as halves of 24 bits */
    uint32_t passes;
} pz_des_keys;

/* Permutes a bit at a time. Secrets decide its addresses. */
void pz_des_bytewise_init(pz_des_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_des_bytewise_block(const pz_des_keys* keys, uint8_t* out, const uint8_t* in);

/* With the lightweight instructions; constant-time. */
void pz_des_lightweight_init(pz_des_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction);
void pz_des_lightweight_block(const pz_des_keys* keys, uint8_t* out, const uint8_t* in);

/* ---- SHA-1, SHA-256 and HMAC: portable C, constant-time ---- */

#define PZ_HASH_BLOCK_BYTES 64

typedef struct pz_hash_function {
    size_t digest_bytes;
    uint32_t initial[8];
    void (*compress)(uint32_t* state, const uint8_t* block);
} pz_hash_function;

extern const pz_hash_function pz_sha1, pz_sha256;
/* With the lightweight instructions, and with RISC-V's Zknh. */
extern const pz_hash_function pz_sha256_lightweight, pz_sha256_scalar_crypto;

typedef struct pz_hash {
    const pz_hash_function* function;
    uint32_t state[8];
    uint64_t length;
    uint8_t block[PZ_HASH_BLOCK_BYTES];
} pz_hash;

void pz_hash_init(pz_hash* hash, const pz_hash_function* function);
void pz_hash_update(pz_hash* hash, const uint8_t* bytes, size_t size);
void pz_hash_final(pz_hash* hash, uint8_t* digest);

void pz_hmac(const pz_hash_function* function, uint8_t* mac, const uint8_t* key, size_t key_bytes,
             const uint8_t* message, size_t message_bytes);

#ifdef __cplusplus
}
#endif
#endif
