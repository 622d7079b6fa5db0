#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(base);
PZ_INPUT(exponent);
PZ_INPUT(modulus);
PZ_OUTPUT(result);

/* Four bits, as long as the table of powers leaves most of a 10 KB scratchpad free. */
static unsigned widest_window(void) {
    enum { TABLE_BYTES = 4096 };
    return 15 * pz_in_modulus.size <= TABLE_BYTES ? 4 : 3;
}

static void windowed(const pz_arithmetic* arithmetic, unsigned window_bits) {
    PZ_FIELD(field, arithmetic, pz_in_modulus.data, pz_in_modulus.size / 4);
    pz_modexp_fast(field, pz_out_result.data, pz_in_base.data, pz_in_exponent.data, window_bits);
}

PZ_KERNEL(modexp_base) {
    windowed(&pz_core_arithmetic, 4);
}

PZ_KERNEL(modexp_fast) {
    windowed(&pz_zone_arithmetic, widest_window());
}

PZ_KERNEL(modexp_fast_small) {
    windowed(&pz_zone_arithmetic, 1);
}

PZ_KERNEL(modexp_secure) {
    PZ_FIELD(field, &pz_zone_arithmetic, pz_in_modulus.data, pz_in_modulus.size / 4);
    pz_modexp_secure(field, pz_out_result.data, pz_in_base.data, pz_in_exponent.data);
}

/* Five bits pay for their table above 512 bits, as long as it leaves room in a 10 KB scratchpad. */
static void tuned(const pz_arithmetic* arithmetic) {
    enum { TABLE_BYTES = 6144 };
    const size_t size = pz_in_modulus.size;
    unsigned window_bits = size <= 64 ? 4 : 5;
    while (size << window_bits > TABLE_BYTES) window_bits--;
    PZ_FIELD(field, arithmetic, pz_in_modulus.data, size / 4);
    pz_modexp_tuned(field, pz_out_result.data, pz_in_base.data, pz_in_exponent.data, window_bits);
}

PZ_KERNEL(modexp_tuned) {
    tuned(&pz_tuned_rsa_arithmetic);
}

#ifdef __riscv
PZ_KERNEL(modexp_tuned_zone_mac) {
    tuned(&pz_mac_rsa_arithmetic);
}
#endif
