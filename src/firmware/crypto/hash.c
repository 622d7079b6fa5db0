/* Buffering and padding for SHA-1 and SHA-256 (FIPS 180-4), and HMAC (FIPS 198-1). */
#include "words.h"

#include <pzsim/crypto.h>

void pz_hash_init(pz_hash* hash, const pz_hash_function* function) {
    hash->function = function;
    hash->length = 0;
    for (size_t i = 0; i < function->digest_bytes / 4; i++) hash->state[i] = function->initial[i];
}

void pz_hash_update(pz_hash* hash, const uint8_t* bytes, size_t size) {
    size_t used = hash->length % PZ_HASH_BLOCK_BYTES;
    hash->length += size;
    while (size > 0) {
        if (used == 0 && size >= PZ_HASH_BLOCK_BYTES) {
            hash->function->compress(hash->state, bytes);
            bytes += PZ_HASH_BLOCK_BYTES;
            size -= PZ_HASH_BLOCK_BYTES;
            continue;
        }
        for (; size > 0 && used < PZ_HASH_BLOCK_BYTES; size--) hash->block[used++] = *bytes++;
        if (used == PZ_HASH_BLOCK_BYTES) hash->function->compress(hash->state, hash->block);
        used = 0;
    }
}

void pz_hash_final(pz_hash* hash, uint8_t* digest) {
    enum { LENGTH_AT = PZ_HASH_BLOCK_BYTES - 8 };
    size_t used = hash->length % PZ_HASH_BLOCK_BYTES;
    hash->block[used++] = 0x80;
    if (used > LENGTH_AT) {
        while (used < PZ_HASH_BLOCK_BYTES) hash->block[used++] = 0;
        hash->function->compress(hash->state, hash->block);
        used = 0;
    }
    while (used < LENGTH_AT) hash->block[used++] = 0;
    store_big_endian(hash->block + LENGTH_AT, hash->length >> 29);
    store_big_endian(hash->block + LENGTH_AT + 4, hash->length << 3);
    hash->function->compress(hash->state, hash->block);
    for (size_t i = 0; i < hash->function->digest_bytes / 4; i++) store_big_endian(digest + 4 * i, hash->state[i]);
}

/* The digest of prefix || bytes. */
static void hash_both(const pz_hash_function* function, uint8_t* digest, const uint8_t* prefix, size_t prefix_size,
                      const uint8_t* bytes, size_t size) {
    pz_hash hash;
    pz_hash_init(&hash, function);
    pz_hash_update(&hash, prefix, prefix_size);
    pz_hash_update(&hash, bytes, size);
    pz_hash_final(&hash, digest);
}

void pz_hmac(const pz_hash_function* function, uint8_t* mac, const uint8_t* key, size_t key_bytes,
             const uint8_t* message, size_t message_bytes) {
    enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };
    uint8_t padded[PZ_HASH_BLOCK_BYTES], digest[sizeof function->initial];
    if (key_bytes > sizeof padded) {
        hash_both(function, digest, NULL, 0, key, key_bytes);
        key = digest;
        key_bytes = function->digest_bytes;
    }
    for (size_t i = 0; i < sizeof padded; i++) padded[i] = (i < key_bytes ? key[i] : 0) ^ INNER_PAD;
    hash_both(function, digest, padded, sizeof padded, message, message_bytes);
    for (size_t i = 0; i < sizeof padded; i++) padded[i] ^= INNER_PAD ^ OUTER_PAD;
    hash_both(function, mac, padded, sizeof padded, digest, function->digest_bytes);
}
