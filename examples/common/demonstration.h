/* What the examples with keys share. */
#pragma once

#include <pzsim/crypto.h>
#include <pzsim/firmware.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BYTES = 16, BLOCK_BYTES = 16 };

/* The library's copy of the AES S-box is the first of these. It is no secret. */
extern const uint8_t pz_aes_sboxes[2][256];

/* Stands in for a device's own source of keys: the start of the word's SHA-256 digest. Under pz_zone_call, the
 * digest never leaves the scratchpad. */
static inline void make_up_key(void* key, const char* word) {
    pz_hash hash;
    uint8_t digest[32];
    pz_hash_init(&hash, &pz_sha256);
    pz_hash_update(&hash, (const uint8_t*)word, strlen(word));
    pz_hash_final(&hash, digest);
    for (int i = 0; i < KEY_BYTES; i++) ((uint8_t*)key)[i] = digest[i];
    pz_secret(key, KEY_BYTES);
}

/* A key or a block, or NULL if there is none. */
static inline void show_bytes(const char* label, const void* bytes) {
    printf("%-13s", label);
    for (int i = 0; i < KEY_BYTES && bytes != NULL; i++) printf("%02x", ((const uint8_t*)bytes)[i]);
    puts(bytes == NULL ? "nothing" : "");
}

static inline void show_true_key(const char* word) {
    uint8_t key[KEY_BYTES];
    make_up_key(key, word);
    pz_public(key, sizeof key);
    show_bytes("the key was", key);
}

/* Byte i of an AES-128 key schedule is byte i - 16 XOR this, which depends on the four bytes before its word. */
static inline uint8_t schedule_term(const uint8_t* schedule, int i) {
    static const uint8_t round_constants[] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};
    const int place = i % KEY_BYTES;
    if (place >= 4) return schedule[i - 4];
    const uint8_t substituted = pz_aes_sboxes[PZ_ENCRYPT][schedule[i - place - 4 + (place + 1) % 4]];
    return place == 0 ? substituted ^ round_constants[i / KEY_BYTES - 1] : substituted;
}
enum { SCHEDULE_BYTES = 11 * KEY_BYTES };

/* The low word of the cycle count. Unlike pz_cycles(), it neither branches nor touches memory. */
PZ_INLINE uint32_t stopwatch(void) {
    uint32_t now;
#ifdef __riscv
    __asm__ volatile("rdcycle %0" : "=r"(now)::"memory");
#else
    __asm__ volatile("rsr.ccount %0" : "=r"(now)::"memory");
#endif
    return now;
}
