/* GHASH of NIST SP 800-38D, in constant time: bit by bit on the base core or, with -DCLMUL, with the new instruction.
 * A block is held as a big-endian number, so the coefficient of x^0 is its top bit. */
#include <pzsim/zone.h>
#include <stdio.h>
#include <string.h>

#ifdef CLMUL
/* Zone register `to` ^= `from`, shifted. Overwrites cr4. */
#define XOR_SHIFTED(to, from, shift, count) (pz_cr_move(4, from), shift(4, count), pz_cr_xor(to, to, 4))

static void absorb(crypto_register* sum, const crypto_register* block, const crypto_register* key) {
    pz_cr_load(0, sum, 0);
    pz_cr_load(1, block, 0);
    pz_cr_xor(0, 0, 1);
    pz_cr_load(1, key, 0);
    pz_cr_clmul(0, 1);
    /* With the bits in this order, the product lies one place too low. */
    pz_mf_lo(2);
    pz_mf_hi(0);
    pz_cr_add(2, 2, 2);
    pz_cr_addc(0, 0, 0);
    /* Reduces by x^128 = x^7 + x^2 + x + 1. */
    pz_cr_move(3, 2);
    XOR_SHIFTED(3, 2, pz_cr_shli, 127);
    XOR_SHIFTED(3, 2, pz_cr_shli, 126);
    XOR_SHIFTED(3, 2, pz_cr_shli, 121);
    pz_cr_xor(0, 0, 3);
    XOR_SHIFTED(0, 3, pz_cr_shri, 1);
    XOR_SHIFTED(0, 3, pz_cr_shri, 2);
    XOR_SHIFTED(0, 3, pz_cr_shri, 7);
    pz_cr_store(0, sum, 0);
}
#else
static void absorb(crypto_register* sum, const crypto_register* block, const crypto_register* key) {
    crypto_register product = {{0}}, power = *key;
    for (int bit = 127; bit >= 0; bit--) {
        const uint32_t take = -((sum->word[bit / 32] ^ block->word[bit / 32]) >> bit % 32 & 1);
        const uint32_t overflow = -(power.word[0] & 1) & 0xe1000000;
#pragma GCC unroll 4
        for (int n = 0; n < 4; n++) {
            product.word[n] ^= power.word[n] & take;
            power.word[n] = power.word[n] >> 1 ^ (n < 3 ? power.word[n + 1] << 31 : overflow);
        }
    }
    *sum = product;
}
#endif

__attribute__((noipa)) void ghash(crypto_register* sum, const crypto_register* key, const crypto_register* blocks,
                                  size_t count) {
    *sum = (crypto_register){{0}};
    for (size_t n = 0; n < count; n++) absorb(sum, &blocks[n], key);
}

static PZ_LOCAL crypto_register sum, key = {{0xca342b2e, 0x884cfa59, 0xef8a2c3b, 0x66e94bd4}};

static void print_hash(const crypto_register* blocks, size_t count) {
    ghash(&sum, &key, blocks, count);
    pz_public(&sum, sizeof sum);
    for (int n = 3; n >= 0; n--) printf("%08lx", (unsigned long)sum.word[n]);
    printf("\n");
}

int main(void) {
    /* Test case 2 of McGrew and Viega's GCM specification: one block of ciphertext, and its length. */
    static crypto_register blocks[64] = {{{0x71b2fe78, 0xf328c2b9, 0x60b6a392, 0x0388dace}}, {{128}}};
    pz_secret(&key, sizeof key);
    print_hash(blocks, 2);
    memset(blocks, 0xff, sizeof blocks);
    print_hash(blocks, 64);
    return 0;
}
