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

PZ_KERNEL(aes_base) {
    pz_aes_keys keys;
    pz_aes_base_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_base_block(&keys, pz_out_block.data, pz_in_block.data);
}

PZ_KERNEL(aes_bytewise) {
    pz_aes_keys keys;
    pz_aes_bytewise_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_bytewise_block(&keys, pz_out_block.data, pz_in_block.data);
}

PZ_KERNEL(des_bytewise) {
    pz_des_keys keys;
    pz_des_bytewise_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_des_bytewise_block(&keys, pz_out_block.data, pz_in_block.data);
}

#ifndef __or1k__
PZ_KERNEL(aes_small) {
    pz_aes_small aes;
    pz_aes_small_init(&aes, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_small_block(&aes, pz_out_block.data, pz_in_block.data);
}

PZ_KERNEL(aes_fast) {
    pz_aes_fast aes;
    pz_aes_fast_init(&aes, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_fast_block(&aes, pz_out_block.data, pz_in_block.data);
}

PZ_KERNEL(aes_lightweight) {
    pz_aes_keys keys;
    pz_aes_lightweight_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_lightweight_block(&keys, pz_out_block.data, pz_in_block.data);
}

#ifdef __riscv
PZ_KERNEL(aes_scalar_crypto) {
    pz_aes_keys keys;
    pz_aes_scalar_crypto_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_aes_scalar_crypto_block(&keys, pz_out_block.data, pz_in_block.data);
}
#endif

PZ_KERNEL(des_lightweight) {
    pz_des_keys keys;
    pz_des_lightweight_init(&keys, pz_in_key.data, pz_in_key.size, direction());
    pz_des_lightweight_block(&keys, pz_out_block.data, pz_in_block.data);
}
#endif
