/* AES with the lightweight instructions. One takes a row and the other a column, so each round transposes the state
 * twice. */
#include "aes_schedule.h"

#include <pzsim/lightweight.h>

/* RotWord is the shift of row 1. */
PZ_INLINE uint32_t substitute_word(const uint8_t* sbox __attribute__((unused)), uint32_t word, bool rotates) {
    return rotates ? pz_aes_sub_shift(word, 1, 0) : pz_aes_sub_shift(word, 0, 0);
}

void pz_aes_lightweight_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    expand_key(keys, key, key_bytes, direction, substitute_word, NULL);
}

/* Exchanges the bits `mask` of `b` with those `distance` higher in `a`. */
PZ_INLINE void exchange(uint32_t* a, uint32_t* b, unsigned distance, uint32_t mask) {
    const uint32_t difference = (*a >> distance ^ *b) & mask;
    *b ^= difference;
    *a ^= difference << distance;
}

PZ_INLINE void transpose(uint32_t* state) {
    exchange(&state[0], &state[1], 8, 0x00ff00ff);
    exchange(&state[2], &state[3], 8, 0x00ff00ff);
    exchange(&state[0], &state[2], 16, 0x0000ffff);
    exchange(&state[1], &state[3], 16, 0x0000ffff);
}

/* An instruction's numbers must be constants in the source. */
#define SUB_SHIFT(row)                                                                                                 \
    (direction == PZ_ENCRYPT ? pz_aes_sub_shift(state[row], row, 0) : pz_aes_sub_shift(state[row], row, 1))

PZ_INLINE void substitute_and_shift(uint32_t* state, pz_direction direction) {
    transpose(state);
    state[0] = SUB_SHIFT(0), state[1] = SUB_SHIFT(1), state[2] = SUB_SHIFT(2), state[3] = SUB_SHIFT(3);
    transpose(state);
}

#define MIX_AND_ADD(column)                                                                                            \
    (direction == PZ_ENCRYPT ? pz_aes_mix(state[column], 0) ^ round_key[column]                                        \
                             : pz_aes_mix(state[column] ^ round_key[column], 1))

PZ_INLINE void run(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in, pz_direction direction) {
    const uint32_t *first = keys->round_keys, *last = first + 4 * keys->rounds;
    const uint32_t *round_key = direction == PZ_ENCRYPT ? first : last, *end = direction == PZ_ENCRYPT ? last : first;
    uint32_t state[4];
    load_block(state, in, round_key);
    for (;;) {
        substitute_and_shift(state, direction);
        round_key += direction == PZ_ENCRYPT ? 4 : -4;
        if (round_key == end) break;
        state[0] = MIX_AND_ADD(0), state[1] = MIX_AND_ADD(1), state[2] = MIX_AND_ADD(2), state[3] = MIX_AND_ADD(3);
    }
    store_block(out, state, end);
}

void pz_aes_lightweight_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in) {
    if (keys->direction == PZ_ENCRYPT)
        run(keys, out, in, PZ_ENCRYPT);
    else
        run(keys, out, in, PZ_DECRYPT);
}
