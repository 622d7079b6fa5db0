/* Hashes a secret in the zone, which keeps the base registers full of secrets. */
#include <pzsim/crypto.h>
#include <pzsim/zone.h>

static PZ_LOCAL uint8_t key[32];

static void hash(void* unused __attribute__((unused))) {
    pz_hmac(&pz_sha256, key, key, sizeof key, key, sizeof key);
}

int main(void) {
    pz_secret(key, sizeof key);
#ifdef SHUT_OUT
    pz_zone_task(1);
#endif
    pz_zone_call(hash, NULL);
    return 0;
}
