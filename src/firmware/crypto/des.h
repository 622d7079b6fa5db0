/* What both forms of DES share: the order of the keys (FIPS 46-3 and SP 800-67). */
#pragma once

#include "words.h"

#include <pzsim/crypto.h>
#include <pzsim/firmware.h>
#include <stdbool.h>

enum { DES_ROUNDS = 16, DES_KEY_BYTES = 8 };

typedef uint32_t des_round_key[2];

/* The other rounds rotate C and D by two. */
PZ_INLINE bool rotates_once(unsigned round) {
    return 0x8103 >> round & 1;
}

/* `schedule` writes the first round's key at `first`, and each next one `step` further. */
PZ_INLINE void expand_keys(pz_des_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction,
                           void schedule(des_round_key* first, int step, const uint8_t* key)) {
    keys->passes = key_bytes / DES_KEY_BYTES;
    for (unsigned pass = 0; pass < keys->passes; pass++) {
        const bool backwards = (direction == PZ_DECRYPT) != (pass == 1);
        const unsigned which = direction == PZ_ENCRYPT ? pass : keys->passes - 1 - pass;
        schedule(&keys->round_keys[pass][backwards ? DES_ROUNDS - 1 : 0], backwards ? -1 : 1,
                 key + DES_KEY_BYTES * which);
    }
}
