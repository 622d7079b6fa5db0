/* The routine of power.c in plain C, where docs/tutorial.md starts: base^exponent modulo the prime 2^127 - 1. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 4 };
typedef struct {
    uint32_t word[WORDS];
} number;

number secret_exponent;

/* Since 2^127 = 1, the bits above 126 are added to the rest. The prime itself may stand for 0. */
static void multiply(number* result, const number* a, const number* b) {
    uint32_t product[2 * WORDS] = {0};
    for (int i = 0; i < WORDS; ++i) {
        uint64_t carry = 0;
        for (int j = 0; j < WORDS; ++j) {
            carry += (uint64_t)a->word[j] * b->word[i] + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product[i + WORDS] = (uint32_t)carry;
    }
    uint64_t carry = 0;
    for (int i = 0; i < WORDS; ++i) {
        carry += i < WORDS - 1 ? product[i] : product[i] & 0x7fffffff;
        carry += product[i + WORDS] << 1 | product[i + WORDS - 1] >> 31;
        result->word[i] = (uint32_t)carry;
        carry >>= 32;
    }
    carry = result->word[WORDS - 1] >> 31;
    result->word[WORDS - 1] &= 0x7fffffff;
    for (int i = 0; i < WORDS; ++i) {
        carry += result->word[i];
        result->word[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

__attribute__((noipa)) static void power(number* value) {
    number result = {{1}};
    for (int bit = 127; bit >= 0; --bit) {
        multiply(&result, &result, &result);
        if (secret_exponent.word[bit / 32] >> bit % 32 & 1) multiply(&result, &result, value);
    }
    *value = result;
}

static void show_power_of_three(number exponent) {
    number value = {{3}};
    secret_exponent = exponent;
    power(&value);
    for (int i = WORDS - 1; i >= 0; --i) printf("%08lx", (unsigned long)value.word[i]);
    putchar('\n');
}

int main(void) {
    show_power_of_three((number){{5}});
    show_power_of_three((number){{0x89abcdef, 0x01234567, 0x76543210, 0xfedcba98}});
    return 0;
}
