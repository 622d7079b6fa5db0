/* The block ciphers: AES, and DES, which has the same operands. */
#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(key);
PZ_INPUT(block);
PZ_INPUT(decrypt);
PZ_OUTPUT(block);

static pz_direction direction(void) {
    return *(const uint8_t*)pz_in_decrypt.data ? PZ_DECRYPT : PZ_ENCRYPT;
}

/* The kernel NAME calls pz_NAME_init and pz_NAME_block. */
#define CIPHER_KERNEL(name, context_type)                                                                              \
    PZ_KERNEL(name) {                                                                                                  \
        context_type context;                                                                                          \
        pz_##name##_init(&context, pz_in_key.data, pz_in_key.size, direction());                                       \
        pz_##name##_block(&context, pz_out_block.data, pz_in_block.data);                                              \
    }

CIPHER_KERNEL(aes_base, pz_aes_keys)
CIPHER_KERNEL(aes_bytewise, pz_aes_keys)
CIPHER_KERNEL(des_bytewise, pz_des_keys)
#ifndef __or1k__
CIPHER_KERNEL(aes_small, pz_aes_small)
CIPHER_KERNEL(aes_fast, pz_aes_fast)
CIPHER_KERNEL(aes_lightweight, pz_aes_keys)
CIPHER_KERNEL(des_lightweight, pz_des_keys)
#endif
#ifdef __riscv
CIPHER_KERNEL(aes_scalar_crypto, pz_aes_keys)
#endif
