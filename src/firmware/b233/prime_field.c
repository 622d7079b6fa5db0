/* The integers modulo the order of B-233's generator, in plain C. */
#include "b233.h"

static const element prime = PZ_B233_ORDER;

static void add(element c, const element a, const element b) {
    uint64_t sum = 0;
    FOR_EACH_WORD(i) {
        sum += (uint64_t)a[i] + b[i];
        c[i] = (uint32_t)sum;
        sum >>= 32;
    }
}

/* Returns the borrow. */
static uint32_t subtract(element c, const element a, const element b) {
    uint32_t borrow = 0;
    FOR_EACH_WORD(i) {
        const uint64_t difference = (uint64_t)a[i] - b[i] - borrow;
        c[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    return borrow;
}

static void halve(element a) {
    for (size_t i = 0; i + 1 < PZ_B233_WORDS; i++) a[i] = a[i] >> 1 | a[i + 1] << 31;
    a[PZ_B233_WORDS - 1] >>= 1;
}

void pz_b233_fp_add(element c, const element a, const element b) {
    add(c, a, b);
    if (!is_below(c, prime)) subtract(c, c, prime);
}

void pz_b233_fp_subtract(element c, const element a, const element b) {
    if (subtract(c, a, b)) add(c, c, prime);
}

/* Double and add. */
void pz_b233_fp_multiply(element c, const element a, const element b) {
    element product = {0};
    for (unsigned bit = PZ_B233_BITS; bit-- > 0;) {
        pz_b233_fp_add(product, product, product);
        if (bit_of(b, bit)) pz_b233_fp_add(product, product, a);
    }
    copy(c, product);
}

/* The binary extended Euclidean algorithm. Each side keeps remainder = factor * a. */
void pz_b233_fp_invert(element c, const element a) {
    struct side {
        element remainder, factor;
    } sides[2] = {{{0}, {1}}, {PZ_B233_ORDER, {0}}}, *u = &sides[0], *v = &sides[1];
    copy(u->remainder, a);
    while (!equals_word(u->remainder, 1) && !equals_word(u->remainder, 0)) {
        if (u->remainder[0] % 2 == 0) {
            halve(u->remainder);
            if (u->factor[0] % 2 != 0) add(u->factor, u->factor, prime);
            halve(u->factor);
            continue;
        }
        if (is_below(u->remainder, v->remainder)) {
            struct side* smaller = u;
            u = v, v = smaller;
        }
        subtract(u->remainder, u->remainder, v->remainder);
        pz_b233_fp_subtract(u->factor, u->factor, v->factor);
    }
    copy(c, u->remainder[0] == 0 ? u->remainder : u->factor);
}
