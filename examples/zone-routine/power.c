/* A routine of your own for the protected zone: base^exponent modulo the prime 2^127 - 1, with a secret exponent. */
#include <pzsim/zone.h>
#include <stdio.h>

static PZ_LOCAL crypto_register secret_exponent;
static PZ_LOCAL const crypto_register prime = {{0xffffffff, 0xffffffff, 0xffffffff, 0x7fffffff}};

/* result = a * b mod prime, for a and b below the prime. Since 2^127 = 1, the bits above 126 are added to the rest. */
static void multiply(crypto_register* result, const crypto_register* a, const crypto_register* b) {
    crypto_register high, low, sum, reduced;
    pz_crypto_mul(&high, &low, a, b);
    pz_crypto_add(&sum, &low, &low); /* moves bit 127 into the carry */
    pz_crypto_addc(&high, &high, &high);
    pz_crypto_and(&low, &low, &prime);
    pz_crypto_add(&sum, &high, &low);

    /* The predicate does the work of an `if`, in constant time. */
    pz_crypto_sub(&reduced, &sum, &prime);
    pz_crypto_less(&sum, &prime);
    pz_crypto_select(result, &sum, &reduced);
}

/* Raises *argument to the secret exponent. Under pz_zone_call, the local variables lie in the scratchpad. */
static void power(void* argument) {
    crypto_register* value = argument;
    crypto_register bits, result, product;
    pz_crypto_copy(&bits, &secret_exponent);
    pz_crypto_set(&result, 1);
    for (int n = 0; n < 128; ++n) {
        multiply(&result, &result, &result);
        multiply(&product, &result, value);
        pz_crypto_next_bit(&bits);
        pz_crypto_select(&result, &product, &result);
    }
    pz_public(&result, sizeof result);
    pz_crypto_copy(value, &result);
}

static void show_power_of_three(crypto_register exponent) {
    /* A real device would get its key into the scratchpad without a copy in RAM. */
    pz_crypto_copy(&secret_exponent, &exponent);
    pz_secret(&secret_exponent, sizeof secret_exponent);

    crypto_register value = {{3}};
    const uint64_t start = pz_cycles();
    pz_zone_call(power, &value);
    const uint64_t cycles = pz_cycles() - start;

    printf("%08lx%08lx%08lx%08lx in %llu cycles\n", (unsigned long)value.word[3], (unsigned long)value.word[2],
           (unsigned long)value.word[1], (unsigned long)value.word[0], cycles);
}

int main(void) {
    show_power_of_three((crypto_register){{5}});
    show_power_of_three((crypto_register){{0x89abcdef, 0x01234567, 0x76543210, 0xfedcba98}});
    pz_zone_erase();
    return 0;
}
