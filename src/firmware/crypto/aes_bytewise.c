/* AES as FIPS 197 describes it: four steps on a matrix of bytes, with tables for the products. */
#include "aes.h"

typedef uint8_t matrix[4][4]; /* by row, then column */

/* Each step is a function of its own, as in the lightweight paper's baseline. */
#define STEP static __attribute__((noinline)) void

STEP add_round_key(matrix state, const uint32_t* round_key) {
    FOR_EACH_OF_FOUR(column) {
        const uint32_t word = round_key[column];
        FOR_EACH_OF_FOUR(row) state[row][column] ^= word >> 8 * row;
    }
}

STEP substitute_bytes(matrix state, const uint8_t* restrict sbox) {
    FOR_EACH_OF_FOUR(row) FOR_EACH_OF_FOUR(column) state[row][column] = sbox[state[row][column]];
}

PZ_INLINE void shift(matrix state, pz_direction direction) {
    FOR_EACH_OF_FOUR(row) {
        uint8_t moved[4];
        FOR_EACH_OF_FOUR(column) moved[shifted(column, row, direction)] = state[row][column];
        FOR_EACH_OF_FOUR(column) state[row][column] = moved[column];
    }
}

STEP shift_rows(matrix state) {
    shift(state, PZ_ENCRYPT);
}

STEP unshift_rows(matrix state) {
    shift(state, PZ_DECRYPT);
}

/* The places in pz_aes_multiples. */
enum { BY_2, BY_3, BY_9, BY_11, BY_13, BY_14 };

PZ_INLINE void mix(matrix state, pz_direction direction) {
    FOR_EACH_OF_FOUR(column) {
        uint8_t old[4];
        FOR_EACH_OF_FOUR(row) old[row] = state[row][column];
        FOR_EACH_OF_FOUR(row) {
            const uint8_t a = old[row], b = old[(row + 1) % 4], c = old[(row + 2) % 4], d = old[(row + 3) % 4];
            const uint8_t(*times)[6] = pz_aes_multiples;
            state[row][column] = direction == PZ_ENCRYPT
                                     ? times[a][BY_2] ^ times[b][BY_3] ^ c ^ d
                                     : times[a][BY_14] ^ times[b][BY_11] ^ times[c][BY_13] ^ times[d][BY_9];
        }
    }
}

STEP mix_columns(matrix state) {
    mix(state, PZ_ENCRYPT);
}

STEP unmix_columns(matrix state) {
    mix(state, PZ_DECRYPT);
}

static void encrypt_state(matrix state, const pz_aes_keys* keys) {
    add_round_key(state, keys->round_keys);
    for (unsigned round = 1; round <= keys->rounds; round++) {
        substitute_bytes(state, pz_aes_sboxes[PZ_ENCRYPT]);
        shift_rows(state);
        if (round < keys->rounds) mix_columns(state);
        add_round_key(state, keys->round_keys + 4 * round);
    }
}

static void decrypt_state(matrix state, const pz_aes_keys* keys) {
    for (unsigned round = keys->rounds; round > 0; round--) {
        add_round_key(state, keys->round_keys + 4 * round);
        if (round < keys->rounds) unmix_columns(state);
        unshift_rows(state);
        substitute_bytes(state, pz_aes_sboxes[PZ_DECRYPT]);
    }
    add_round_key(state, keys->round_keys);
}

/* The plain inverse cipher takes the round keys of encryption. */
void pz_aes_bytewise_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    pz_aes_expand_key(keys, key, key_bytes, PZ_ENCRYPT, pz_aes_sboxes[PZ_ENCRYPT]);
    keys->direction = direction;
}

void pz_aes_bytewise_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in) {
    matrix state;
    FOR_EACH_OF_FOUR(column) FOR_EACH_OF_FOUR(row) state[row][column] = in[4 * column + row];
    if (keys->direction == PZ_ENCRYPT)
        encrypt_state(state, keys);
    else
        decrypt_state(state, keys);
    FOR_EACH_OF_FOUR(column) FOR_EACH_OF_FOUR(row) out[4 * column + row] = state[row][column];
}
