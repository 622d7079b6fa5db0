/* AES with its tables in the scratchpad. Between rounds the state is in cr0, from where it goes a column at a time to
 * sbox_in, and a byte at a time into an address (section 7.2 of the zone's paper). Both give up their top end first. */
#include "aes.h"

#include <pzsim/zone.h>

static void copy_table(void* out, const void* table, size_t bytes) {
    pz_zone_arithmetic.copy(out, table, bytes / sizeof(pz_word));
}

void pz_aes_small_init(pz_aes_small* aes, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    copy_table(aes->sbox, pz_aes_sboxes[PZ_ENCRYPT], sizeof aes->sbox);
    pz_aes_expand_key(&aes->keys, key, key_bytes, direction, aes->sbox);
    if (direction == PZ_DECRYPT) copy_table(aes->sbox, pz_aes_sboxes[PZ_DECRYPT], sizeof aes->sbox);
}

void pz_aes_fast_init(pz_aes_fast* aes, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    pz_aes_small_init(&aes->small, key, key_bytes, direction);
    copy_table(aes->tables, pz_aes_tables[direction], sizeof aes->tables);
}

PZ_INLINE void set_state(const uint32_t* columns) {
    pz_mt_word(0, columns[0], 0);
    pz_mt_word(0, columns[1], 1);
    pz_mt_word(0, columns[2], 2);
    pz_mt_word(0, columns[3], 3);
}

/* SubBytes and ShiftRows from cr0 into `columns`; with `tables`, MixColumns too. */
PZ_INLINE void look_up(uint32_t* columns, const uint8_t* sbox, const uint32_t (*tables)[256], bool has_tables,
                       pz_direction direction) {
    FOR_EACH_OF_FOUR(column) columns[column] = 0;
    FOR_EACH_OF_FOUR(i) {
        pz_shlcr_2sbox_in(0);
        FOR_EACH_OF_FOUR(j) {
            const unsigned column = 3 - i, row = 3 - j;
            const uint32_t entry = has_tables ? *(const uint32_t*)pz_lookup_table_op_word(tables[row])
                                              : *(const uint8_t*)pz_lookup_table_op(sbox);
            columns[shifted(column, row, direction)] ^= has_tables ? entry : entry << 8 * row;
        }
        /* Else the compiler puts off all sixteen loads to the end of the round, and spills their addresses. */
        if (has_tables) __asm__ volatile("" : "+r"(columns[0]), "+r"(columns[1]), "+r"(columns[2]), "+r"(columns[3]));
    }
}

PZ_INLINE void run(const pz_aes_small* aes, const uint32_t (*tables)[256], bool has_tables, uint8_t* out,
                   const uint8_t* in, pz_direction direction) {
    const uint32_t *round_key = aes->keys.round_keys, *last_key = round_key + 4 * aes->keys.rounds;
    uint32_t columns[4];
    load_block(columns, in, round_key);
    set_state(columns);
    while ((round_key += 4) != last_key) {
        look_up(columns, aes->sbox, tables, has_tables, direction);
        FOR_EACH_OF_FOUR(i) columns[i] = (has_tables ? columns[i] : mix_column(columns[i], direction)) ^ round_key[i];
        set_state(columns);
    }
    look_up(columns, aes->sbox, tables, false, direction);
    store_block(out, columns, last_key);
}

void pz_aes_small_block(const pz_aes_small* aes, uint8_t* out, const uint8_t* in) {
    if (aes->keys.direction == PZ_ENCRYPT)
        run(aes, NULL, false, out, in, PZ_ENCRYPT);
    else
        run(aes, NULL, false, out, in, PZ_DECRYPT);
}

void pz_aes_fast_block(const pz_aes_fast* aes, uint8_t* out, const uint8_t* in) {
    if (aes->small.keys.direction == PZ_ENCRYPT)
        run(&aes->small, aes->tables, true, out, in, PZ_ENCRYPT);
    else
        run(&aes->small, aes->tables, true, out, in, PZ_DECRYPT);
}
