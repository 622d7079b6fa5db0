/* Compares ARITHMETIC with pz_zone_arithmetic, which other tests check against GMP, on limbs that make long carries.
 * It also lets results replace operands. The status is the number of the first check that fails. */
#include <pzsim/crypto.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_LIMBS = 34, MOST_WORDS = MOST_LIMBS * PZ_LIMB_WORDS };
enum { WRONG_OPERATION = 1, WRONG_IN_PLACE, WRONG_POWER, WRONG_MULTIPLE, WRONG_X25519 };

static PZ_NUMBER(modulus, MOST_WORDS);
static PZ_NUMBER(a, MOST_WORDS);
static PZ_NUMBER(b, MOST_WORDS);
static PZ_NUMBER(expected, MOST_WORDS);
static PZ_NUMBER(found, MOST_WORDS);

static pz_word random_word(void) {
    static pz_word state = 1;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

/* Each limb is random, or within 2 of 0 modulo 2^128. */
static void draw(pz_word* out, size_t words) {
    for (size_t i = 0; i < words; i += PZ_LIMB_WORDS) {
        const int kind = (int)(random_word() % 8), small = kind < 4 ? kind - 2 : -1;
        for (size_t j = 0; j < PZ_LIMB_WORDS; j++) out[i + j] = kind == 7 ? random_word() : small < 0 ? ~0U : 0;
        if (kind != 7) out[i] = (pz_word)small;
    }
}

static void draw_below_modulus(pz_word* out, size_t words) {
    if (random_word() % 4 == 0) {
        memcpy(out, modulus, 4 * words);
        out[0]--;
        return;
    }
    draw(out, words);
    if (out[words - 1] >= modulus[words - 1]) out[words - 1] = modulus[words - 1] - 1;
}

static void require_expected(size_t words, int status) {
    if (memcmp(found, expected, 4 * words) != 0) exit(status);
}

static void compare(const pz_field* field, pz_binary* operate, const pz_field* plain, pz_binary* oracle) {
    const size_t words = field->words;
    oracle(plain, expected, a, b);
    operate(field, found, a, b);
    require_expected(words, WRONG_OPERATION);
    operate(field, found, memcpy(found, a, 4 * words), b);
    require_expected(words, WRONG_IN_PLACE);
    operate(field, found, a, memcpy(found, b, 4 * words));
    require_expected(words, WRONG_IN_PLACE);
    oracle(plain, expected, a, a);
    operate(field, found, memcpy(found, a, 4 * words), found);
    require_expected(words, WRONG_IN_PLACE);
}

static void check_length(size_t words, unsigned rounds) {
    draw(modulus, words);
    modulus[0] |= 1;
    modulus[words - 1] |= 1U << (31 - random_word() % 2);
    PZ_FIELD(field, &ARITHMETIC, modulus, words);
    PZ_FIELD(plain, &pz_zone_arithmetic, modulus, words);
    while (rounds-- > 0) {
        draw_below_modulus(a, words);
        draw_below_modulus(b, words);
        compare(field, field->arithmetic->add, plain, plain->arithmetic->add);
        compare(field, field->arithmetic->subtract, plain, plain->arithmetic->subtract);
        compare(field, field->arithmetic->multiply, plain, plain->arithmetic->multiply);
    }
}

static void check_whole_routines(void) {
    const pz_pairing_curve* nk4 = &pz_curve_nk4;
    const size_t words = nk4->words;
    PZ_FIELD(field, &ARITHMETIC, nk4->p, words);
    draw(a, 2 * words);
    draw(b, words);
    pz_modexp_secure(field, expected, a, b);
    for (unsigned window_bits = 1; window_bits <= 7; window_bits++) {
        pz_modexp_tuned(field, found, a, memcpy(found, b, 4 * words), window_bits);
        require_expected(words, WRONG_POWER);
    }

    /* Any point lies on the curve with some b. */
    const pz_curve curve = {field, field->one};
    pz_ecmul_secure(&curve, expected, expected + words, a, a + words, b, 256);
    memcpy(found, a, 8 * words);
    pz_ecmul_tuned(&curve, found, found + words, found, found + words, b, 256);
    require_expected(2 * words, WRONG_MULTIPLE);

    uint8_t* unaligned = (uint8_t*)found + 3;
    pz_x25519((uint8_t*)expected, (const uint8_t*)a, (const uint8_t*)b);
    X25519(unaligned, (const uint8_t*)a, memcpy(unaligned, b, 32));
    if (memcmp(unaligned, expected, 32) != 0) exit(WRONG_X25519);
}

int main(void) {
    for (size_t limbs = 1; limbs <= MOST_LIMBS; limbs++) {
        const unsigned moduli = limbs <= 5 ? 40 : limbs % 8 == 0 ? 4 : 1;
        for (unsigned n = 0; n < moduli; n++) check_length(limbs * PZ_LIMB_WORDS, 8);
    }
    check_whole_routines();
    return 0;
}
