/* AES and SHA-256 with RISC-V's Zkne, Zknd and Zknh. The library is built for plain RV32, so .insn gives them. */
#include "../aes_schedule.h"
#include "../sha256.h"

/* The funct7 of each, without the number of the byte. */
enum { AES32ESI = 0x11, AES32ESMI = 0x13, AES32DSI = 0x15, AES32DSMI = 0x17 };

/* Adds to `sum` what the byte of `word` in that row gives. Once inlined, `operation` and `row` are constants. */
PZ_INLINE uint32_t aes32(unsigned operation, uint32_t sum, uint32_t word, unsigned row) {
    __asm__(".insn r 0x33, 0, %3, %0, %1, %2" : "=r"(sum) : "r"(sum), "r"(word), "i"(row << 5 | operation));
    return sum;
}

PZ_INLINE uint32_t of_each_byte(unsigned operation, uint32_t word) {
    uint32_t sum = 0;
    FOR_EACH_OF_FOUR(row) sum = aes32(operation, sum, word, row);
    return sum;
}

PZ_INLINE uint32_t substitute_word(const uint8_t* sbox __attribute__((unused)), uint32_t word, bool rotates) {
    return of_each_byte(AES32ESI, rotates ? rotate_right(word, 8) : word);
}

/* The S-box undoes the inverse one that comes with InvMixColumns. */
PZ_INLINE uint32_t unmix_column(uint32_t column) {
    return of_each_byte(AES32DSMI, of_each_byte(AES32ESI, column));
}

void pz_aes_scalar_crypto_init(pz_aes_keys* keys, const uint8_t* key, size_t key_bytes, pz_direction direction) {
    expand_key(keys, key, key_bytes, direction, substitute_word, NULL);
    if (direction == PZ_DECRYPT) invert_schedule(keys, unmix_column);
}

PZ_INLINE void run_round(uint32_t* state, const uint32_t* round_key, unsigned operation, pz_direction direction) {
    uint32_t next[4];
    FOR_EACH_OF_FOUR(column) next[column] = round_key[column];
    FOR_EACH_OF_FOUR(column) FOR_EACH_OF_FOUR(row) {
        uint32_t* target = &next[shifted(column, row, direction)];
        *target = aes32(operation, *target, state[column], row);
    }
    FOR_EACH_OF_FOUR(column) state[column] = next[column];
}

PZ_INLINE void run(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in, pz_direction direction) {
    const uint32_t *round_key = keys->round_keys, *last_key = round_key + 4 * keys->rounds;
    uint32_t state[4];
    load_block(state, in, round_key);
    while ((round_key += 4) != last_key)
        run_round(state, round_key, direction == PZ_ENCRYPT ? AES32ESMI : AES32DSMI, direction);
    run_round(state, last_key, direction == PZ_ENCRYPT ? AES32ESI : AES32DSI, direction);
    FOR_EACH_OF_FOUR(column) store_little_endian(out + 4 * column, state[column]);
}

void pz_aes_scalar_crypto_block(const pz_aes_keys* keys, uint8_t* out, const uint8_t* in) {
    if (keys->direction == PZ_ENCRYPT)
        run(keys, out, in, PZ_ENCRYPT);
    else
        run(keys, out, in, PZ_DECRYPT);
}

/* sha256sum0, sha256sum1, sha256sig0 and sha256sig1 are numbered as sigma_kind is. */
PZ_INLINE uint32_t sigma_instruction(sigma_kind kind, uint32_t x) {
    __asm__(".insn i 0x13, 1, %0, %1, %2" : "=r"(x) : "r"(x), "i"(0x100 + kind));
    return x;
}

static void sha256_scalar_crypto_compress(uint32_t* state, const uint8_t* block) {
    compress_with(sigma_instruction, state, block);
}

const pz_hash_function pz_sha256_scalar_crypto = SHA256_FUNCTION(sha256_scalar_crypto_compress);
