/* F(2^233) in plain C, with no tables. */
#include "b233.h"

enum { TOP_WORD = PZ_B233_WORDS - 1, TOP_BITS = PZ_B233_BITS % 32, MIDDLE_TERM = 74 };

void pz_f2m_add(element c, const element a, const element b) {
    FOR_EACH_WORD(i) c[i] = a[i] ^ b[i];
}

/* Shift and add, a bit of b at a time. */
void pz_f2m_multiply(element c, const element a, const element b) {
    element product = {0};
    for (unsigned bit = PZ_B233_BITS; bit-- > 0;) {
        const uint32_t keeps_a = -(uint32_t)bit_of(b, bit), overflow = product[TOP_WORD] >> (TOP_BITS - 1);
        uint32_t carry = overflow;
        FOR_EACH_WORD(i) {
            const uint32_t word = product[i];
            product[i] = (word << 1 | carry) ^ (a[i] & keeps_a);
            carry = word >> 31;
        }
        product[TOP_WORD] ^= overflow << TOP_BITS;
        product[MIDDLE_TERM / 32] ^= overflow << MIDDLE_TERM % 32;
    }
    copy(c, product);
}

/* Puts a zero after each of 16 bits. */
static uint32_t spread(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static void add_at(uint32_t* wide, uint32_t word, unsigned bit) {
    wide[bit / 32] ^= word << bit % 32;
    if (bit % 32 != 0) wide[bit / 32 + 1] ^= word >> (32 - bit % 32);
}

/* Adds word * x^bit, for a bit of at least 233, as word * x^(bit - 233) * (x^74 + 1). */
static void fold(uint32_t* wide, uint32_t word, unsigned bit) {
    add_at(wide, word, bit - PZ_B233_BITS);
    add_at(wide, word, bit - PZ_B233_BITS + MIDDLE_TERM);
}

void pz_f2m_square(element c, const element a) {
    uint32_t wide[2 * PZ_B233_WORDS];
    FOR_EACH_WORD(i) {
        wide[2 * i] = spread(a[i] & 0xffff);
        wide[2 * i + 1] = spread(a[i] >> 16);
    }
    for (unsigned i = 2 * PZ_B233_WORDS - 1; i > TOP_WORD; i--) fold(wide, wide[i], 32 * i);
    fold(wide, wide[TOP_WORD] >> TOP_BITS, PZ_B233_BITS);
    wide[TOP_WORD] &= (1U << TOP_BITS) - 1;
    copy(c, wide);
}

/* a^(2^233 - 2), by Itoh and Tsujii's chain: `power` is a^(2^ones - 1), and `ones` grows to 232. */
void pz_f2m_invert(element c, const element a) {
    element power, raised;
    copy(power, a);
    for (unsigned bit = 7, ones = 1; bit-- > 0;) {
        copy(raised, power);
        for (unsigned n = 0; n < ones; n++) pz_f2m_square(raised, raised);
        pz_f2m_multiply(power, power, raised);
        ones *= 2;
        if (((PZ_B233_BITS - 1) >> bit & 1) == 0) continue;
        pz_f2m_square(power, power);
        pz_f2m_multiply(power, power, a);
        ones++;
    }
    pz_f2m_square(c, power);
}
