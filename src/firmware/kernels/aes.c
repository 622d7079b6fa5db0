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
