/* DES with the lightweight instructions. */
#include "des.h"

#include <pzsim/lightweight.h>

static void schedule(des_round_key* round_key, int step, const uint8_t* key) {
    const uint32_t first = load_big_endian(key), second = load_big_endian(key + 4);
    uint32_t c = pz_des_pc1_c(first, second), d = pz_des_pc1_d(first, second);
    for (unsigned round = 0; round < DES_ROUNDS; round++) {
        c = rotates_once(round) ? pz_des_rotate_1(c) : pz_des_rotate_2(c);
        d = rotates_once(round) ? pz_des_rotate_1(d) : pz_des_rotate_2(d);
        round_key[(int)round * step][0] = pz_des_pc2_c(c);
        round_key[(int)round * step][1] = pz_des_pc2_d(d);
    }
}

void pz_des_lightweight_init(pz_des_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    expand_keys(keys, key, key_bytes, direction, schedule);
}

void pz_des_lightweight_block(const pz_des_keys* keys, uint8_t* out, const uint8_t* in) {
    uint32_t first = load_big_endian(in), second = load_big_endian(in + 4);
    for (unsigned pass = 0; pass < keys->passes; pass++) {
        const des_round_key* round_key = keys->round_keys[pass];
        uint32_t left = pz_des_ip_left(first, second), right = pz_des_ip_right(first, second);
        /* Two rounds at a time, so that the halves need no exchange. */
        for (unsigned round = 0; round < DES_ROUNDS; round += 2) {
            pz_des_join_key(round_key[round][0], round_key[round][1]);
            left ^= pz_des_f(right);
            pz_des_join_key(round_key[round + 1][0], round_key[round + 1][1]);
            right ^= pz_des_f(left);
        }
        first = pz_des_fp_left(right, left);
        second = pz_des_fp_right(right, left);
    }
    store_big_endian(out, first);
    store_big_endian(out + 4, second);
}
