/* Searches all ordinary memory for an AES key schedule, as one would the dump of a chilled memory chip. */
#include "../common/aes_victims.h"

/* `pzsim cc` defines these from the machine's settings. */
extern const uint8_t pz_ram_base[], pz_ram_size[];

/* A key looks like any other 16 bytes, but its schedule does not: 160 more bytes follow from it. */
static bool is_key_schedule(const uint8_t* bytes) {
    for (int i = KEY_BYTES; i < SCHEDULE_BYTES; i++)
        if (bytes[i] != (bytes[i - KEY_BYTES] ^ schedule_term(bytes, i))) return false;
    return true;
}

static const uint8_t* find_key(const uint8_t* dump, size_t size) {
    for (size_t offset = 0; offset + SCHEDULE_BYTES <= size; offset++)
        if (is_key_schedule(dump + offset)) return dump + offset;
    return NULL;
}

static void attack(const struct victim* victim, const char* word) {
    uint8_t block[BLOCK_BYTES] = {0};
    victim->start(word);
    victim->encrypt(block);
    show_bytes(victim->name, find_key(pz_ram_base, (size_t)pz_ram_size));
}

int main(int count, char** arguments) {
    attack_both(attack, count > 1 ? arguments[1] : "example");
    return 0;
}
