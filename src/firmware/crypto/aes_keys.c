/* The AES key schedule. */
#include "aes.h"

static uint32_t substitute_word(const uint8_t* sbox, uint32_t x) {
    return sbox[x & 0xff] | sbox[x >> 8 & 0xff] << 8 | sbox[x >> 16 & 0xff] << 16 | (uint32_t)sbox[x >> 24] << 24;
}

static void invert_schedule(uint32_t* words, size_t count) {
    for (uint32_t *first = words, *last = words + count - 4; first < last; first += 4, last -= 4) {
        FOR_EACH_OF_FOUR(i) {
            const uint32_t word = first[i];
            first[i] = last[i];
            last[i] = word;
        }
    }
    for (size_t i = 4; i < count - 4; i++) words[i] = mix_column(words[i], PZ_DECRYPT);
}

void pz_aes_expand_key(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction,
                       const uint8_t* sbox) {
    const size_t key_words = key_bytes / 4, count = 4 * (key_words + 7);
    uint32_t* words = keys->round_keys;
    keys->rounds = key_words + 6;
    keys->direction = direction;
    for (size_t i = 0; i < key_words; i++) words[i] = load_little_endian(key + 4 * i);

    uint32_t constant = 1;
    for (size_t i = key_words, place = 0; i < count; i++) {
        uint32_t word = words[i - 1];
        if (place == 0) {
            word = substitute_word(sbox, rotate_right(word, 8)) ^ constant;
            constant = double_bytes(constant);
        } else if (place == 4 && key_words == 8) {
            word = substitute_word(sbox, word);
        }
        words[i] = words[i - key_words] ^ word;
        if (++place == key_words) place = 0;
    }
    if (direction == PZ_DECRYPT) invert_schedule(words, count);
}
