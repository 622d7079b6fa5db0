/* Modular arithmetic in portable C on 32-bit words: what the bare core can do. It branches on its operands. */
#include "numbers.h"

static void clear_words(pz_word* out, size_t words) {
    for (size_t i = 0; i < words; i++) out[i] = 0;
}

static void copy_words(pz_word* out, const pz_word* a, size_t words) {
    for (size_t i = 0; i < words; i++) out[i] = a[i];
}

/* Returns the carry. */
static inline pz_word add_words(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    pz_word carry = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t sum = (uint64_t)a[i] + b[i] + carry;
        out[i] = (pz_word)sum;
        carry = sum >> 32;
    }
    return carry;
}

/* Returns the borrow. */
static inline pz_word subtract_words(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    pz_word borrow = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t difference = (uint64_t)a[i] - b[i] - borrow;
        out[i] = (pz_word)difference;
        borrow = difference >> 63;
    }
    return borrow;
}

static void wrapping_add(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    add_words(out, a, b, words);
}

static void wrapping_subtract(pz_word* out, const pz_word* a, const pz_word* b, size_t words) {
    subtract_words(out, a, b, words);
}

static void shift_words_left(pz_word* a, unsigned count, size_t words) {
    for (size_t i = words - 1; i > 0; i--) a[i] = a[i] << count | a[i - 1] >> (32 - count);
    a[0] <<= count;
}

static void shift_words_right(pz_word* a, unsigned count, size_t words) {
    for (size_t i = 0; i + 1 < words; i++) a[i] = a[i] >> count | a[i + 1] << (32 - count);
    a[words - 1] >>= count;
}

/* Subtracts the modulus from carry:a if that is not negative. */
static void reduce_in_place(const pz_field* field, pz_word* a, pz_word carry) {
    if (carry != 0 || compare(a, field->modulus, field->words) >= 0) subtract_words(a, a, field->modulus, field->words);
}

static void core_add(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    reduce_in_place(field, out, add_words(out, a, b, field->words));
}

static void core_subtract(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    if (subtract_words(out, a, b, field->words) != 0) add_words(out, out, field->modulus, field->words);
}

static void core_negate(const pz_field* field, pz_word* out, const pz_word* a) {
    subtract_words(out, field->modulus, a, field->words);
    reduce_in_place(field, out, 0);
}

/* Montgomery's product by coarsely integrated operand scanning. */
static void core_multiply(const pz_field* field, pz_word* out, const pz_word* a, const pz_word* b) {
    const size_t words = field->words;
    const pz_word* modulus = field->modulus;
    pz_word t[words];
    uint64_t top = 0;
    clear_words(t, words);
    for (size_t i = 0; i < words; i++) {
        pz_word factor = b[i];
        uint64_t sum = 0;
        for (size_t j = 0; j < words; j++) {
            sum = (uint64_t)a[j] * factor + t[j] + (pz_word)(sum >> 32);
            t[j] = (pz_word)sum;
        }
        top += sum >> 32;

        factor = t[0] * field->inverse[0];
        sum = (uint64_t)modulus[0] * factor + t[0];
        for (size_t j = 1; j < words; j++) {
            sum = (uint64_t)modulus[j] * factor + t[j] + (pz_word)(sum >> 32);
            t[j - 1] = (pz_word)sum;
        }
        top += sum >> 32;
        t[words - 1] = (pz_word)top;
        top >>= 32;
    }
    copy_words(out, t, words);
    reduce_in_place(field, out, (pz_word)top);
}

/* Newton's iteration, from three right bits. */
static void find_inverse(pz_field* field) {
    pz_word x = -field->modulus[0];
    for (unsigned bits = 3; bits < 32; bits *= 2) x *= 2 + field->modulus[0] * x;
    field->inverse[0] = x;
}

const pz_arithmetic pz_core_arithmetic = {
    .limb_words = 1,
    .prepare = find_inverse,
    .add = core_add,
    .subtract = core_subtract,
    .multiply = core_multiply,
    .negate = core_negate,
    .clear = clear_words,
    .copy = copy_words,
    .add_integers = wrapping_add,
    .subtract_integers = wrapping_subtract,
    .shift_left = shift_words_left,
    .shift_right = shift_words_right,
};
