/* Prints the result of each operation on crypto_register, then what pz_zone_erase leaves of a secret. */
#include <pzsim/zone.h>
#include <stdio.h>

static PZ_LOCAL crypto_register a = {{0x89abcdef, 0x01234567, 0x76543210, 0xfedcba98}};
static PZ_LOCAL crypto_register b = {{0xffffffff, 0, 0xf0f0f0f0, 0x40000000}};
static PZ_LOCAL crypto_register result, high;

static void show(const crypto_register* value) {
    for (int n = 3; n >= 0; --n) printf("%08lx", (unsigned long)value->word[n]);
    printf("\n");
}

static void choose(void) {
    pz_crypto_select(&result, &a, &b);
    show(&result);
}

static void leave_copy(void* value) {
    crypto_register copy;
    pz_crypto_copy(&copy, value);
}

static int copies_on_stack(void) {
    int count = 0;
    for (const char* at = pz_zone_stack_bottom; at < pz_zone_stack_top; at += 4)
        count += *(const uint32_t*)at == a.word[0];
    return count;
}

#define SHOW(operation, ...) (operation(&result, __VA_ARGS__), show(&result))

int main(void) {
    SHOW(pz_crypto_add, &a, &b);
    SHOW(pz_crypto_addc, &b, &b);
    SHOW(pz_crypto_sub, &b, &a);
    SHOW(pz_crypto_subc, &a, &b);
    SHOW(pz_crypto_and, &a, &b);
    SHOW(pz_crypto_or, &a, &b);
    SHOW(pz_crypto_xor, &a, &b);
    SHOW(pz_crypto_not, &a);
    SHOW(pz_crypto_shl, &a, 68);
    SHOW(pz_crypto_shr, &a, 12);
    SHOW(pz_crypto_set, 0xcafe);
    SHOW(pz_crypto_copy, &b);
    pz_crypto_mul(&high, &result, &a, &b);
    show(&result);
    pz_crypto_equal(&a, &b);
    choose();
    pz_crypto_less(&b, &a);
    choose();
    pz_crypto_next_bit(&high);
    choose();
    show(&high);

    pz_zone_call(leave_copy, &a);
    printf("%d", copies_on_stack());
    pz_set_carry();
    pz_swap_carry();
    pz_set_predicate();
    pz_mt_temp(3, 6);
    pz_shlcr_2sbox_in(6);
    pz_zone_erase();
    printf(" %d\n", copies_on_stack());
    return 0;
}
