/* The AES key schedule, around the steps that a machine may have instructions for. */
#pragma once

#include "aes.h"

#include <stdbool.h>

/* SubWord, after RotWord if it `rotates`. Only software needs the S-box. */
typedef uint32_t aes_substitution(const uint8_t* sbox, uint32_t word, bool rotates);

/* The round keys in the order of encryption, whatever the direction. */
PZ_INLINE void expand_key(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction,
                          aes_substitution substitute, const uint8_t* sbox) {
    const size_t key_words = key_bytes / 4, count = 4 * (key_words + 7);
    uint32_t* words = keys->round_keys;
    keys->rounds = key_words + 6;
    keys->direction = direction;
    for (size_t i = 0; i < key_words; i++) words[i] = load_little_endian(key + 4 * i);

    uint32_t word = words[key_words - 1];
    for (uint32_t *next = words + key_words, constant = 1;; constant = double_bytes(constant)) {
        word = substitute(sbox, word, true) ^ constant;
        for (size_t place = 0; place < key_words; place++) {
            if (place == 4 && key_words == 8) word = substitute(sbox, word, false);
            word ^= *(next - key_words);
            *next++ = word;
            if (next == words + count) return;
        }
    }
}

/* Turns them into those of the equivalent inverse cipher. */
PZ_INLINE void invert_schedule(pz_aes_keys* keys, uint32_t unmix(uint32_t column)) {
    uint32_t* words = keys->round_keys;
    const size_t count = 4 * (keys->rounds + 1);
    for (uint32_t *first = words, *last = words + count - 4; first < last; first += 4, last -= 4) {
        FOR_EACH_OF_FOUR(i) {
            const uint32_t word = first[i];
            first[i] = last[i];
            last[i] = word;
        }
    }
    for (size_t i = 4; i < count - 4; i++) words[i] = unmix(words[i]);
}
