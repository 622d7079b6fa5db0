/* AES by T-tables in ordinary memory, as in its designers' reference code. */
#include "aes.h"

void pz_aes_base_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    pz_aes_expand_key(keys, key, key_bytes, direction, pz_aes_sboxes[PZ_ENCRYPT]);
}

PZ_INLINE uint8_t byte_for(const uint32_t* state, unsigned column, unsigned row, pz_direction direction) {
    return state[shifted(column, row, direction == PZ_ENCRYPT ? PZ_DECRYPT : PZ_ENCRYPT)] >> 8 * row;
}

PZ_INLINE void run(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in, pz_direction direction) {
    const uint32_t *round_key = keys->round_keys, *last_key = round_key + 4 * keys->rounds;
    uint32_t state[4], next[4];
    load_block(state, in, round_key);
    while ((round_key += 4) != last_key) {
        FOR_EACH_OF_FOUR(column) {
            next[column] = round_key[column];
            FOR_EACH_OF_FOUR(row) {
                next[column] ^= pz_aes_tables[direction][row][byte_for(state, column, row, direction)];
            }
        }
        FOR_EACH_OF_FOUR(column) state[column] = next[column];
    }
    FOR_EACH_OF_FOUR(column) {
        next[column] = 0;
        FOR_EACH_OF_FOUR(row) {
            next[column] |= (uint32_t)pz_aes_sboxes[direction][byte_for(state, column, row, direction)] << 8 * row;
        }
    }
    store_block(out, next, last_key);
}

void pz_aes_base_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in) {
    if (keys->direction == PZ_ENCRYPT)
        run(keys, out, in, PZ_ENCRYPT);
    else
        run(keys, out, in, PZ_DECRYPT);
}
