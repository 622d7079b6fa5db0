/* Two AES-128 services that differ in where they keep their key and tables. */
#pragma once

#include "demonstration.h"

struct victim {
    const char* name;
    void (*start)(const char* word);
    void (*encrypt)(uint8_t* block);
    const uint8_t* sbox; /* anyone with the firmware file knows this address */
};

static pz_aes_keys base_keys;

static void base_start(const char* word) {
    uint8_t key[KEY_BYTES];
    make_up_key(key, word);
    pz_aes_base_init(&base_keys, key, sizeof key, PZ_ENCRYPT);
}

static void base_encrypt(uint8_t* block) {
    pz_aes_base_block(&base_keys, block, block);
    pz_public(block, BLOCK_BYTES);
}

static PZ_LOCAL pz_aes_fast zone_aes;

static void start_in_zone(void* word) {
    uint8_t key[KEY_BYTES];
    make_up_key(key, word);
    pz_aes_fast_init(&zone_aes, key, sizeof key, PZ_ENCRYPT);
}

static void encrypt_in_zone(void* block) {
    uint8_t out[BLOCK_BYTES];
    pz_aes_fast_block(&zone_aes, out, block);
    pz_public(out, sizeof out);
    for (int i = 0; i < BLOCK_BYTES; i++) ((uint8_t*)block)[i] = out[i];
}

static void zone_start(const char* word) {
    pz_zone_call(start_in_zone, (void*)word);
}

static void zone_encrypt(uint8_t* block) {
    pz_zone_call(encrypt_in_zone, block);
}

static const struct victim base_victim = {"base kernel", base_start, base_encrypt, pz_aes_sboxes[PZ_ENCRYPT]};
static const struct victim zone_victim = {"zone kernel", zone_start, zone_encrypt, zone_aes.small.sbox};

/* The zone goes first, since the other leaves the same key in memory. */
static void attack_both(void (*attack)(const struct victim*, const char* word), const char* word) {
    attack(&zone_victim, word);
    attack(&base_victim, word);
    show_true_key(word);
}
