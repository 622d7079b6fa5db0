/* A hash's base and secure variants are the same code: they differ in where its stack lies. */
#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(key);
PZ_INPUT(message);
PZ_OUTPUT(digest);
PZ_OUTPUT(mac);

static void digest(const pz_hash_function* function) {
    pz_hash hash;
    pz_hash_init(&hash, function);
    pz_hash_update(&hash, pz_in_message.data, pz_in_message.size);
    pz_hash_final(&hash, pz_out_digest.data);
}

PZ_KERNEL(hash_sha1) {
    digest(&pz_sha1);
}

PZ_KERNEL(hash_sha256) {
    digest(&pz_sha256);
}

#ifndef __or1k__
PZ_KERNEL(hash_sha256_lightweight) {
    digest(&pz_sha256_lightweight);
}
#endif

#ifdef __riscv
PZ_KERNEL(hash_sha256_scalar_crypto) {
    digest(&pz_sha256_scalar_crypto);
}
#endif

PZ_KERNEL(hash_hmac_sha256) {
    pz_hmac(&pz_sha256, pz_out_mac.data, pz_in_key.data, pz_in_key.size, pz_in_message.data, pz_in_message.size);
}
