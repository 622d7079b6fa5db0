#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(p);
PZ_INPUT(a);
PZ_INPUT(b);
PZ_INPUT(x);
PZ_INPUT(y);
PZ_INPUT(k);
PZ_OUTPUT(x);
PZ_OUTPUT(y);
PZ_OUTPUT(infinity);

static void multiply(const pz_arithmetic* arithmetic, __typeof__(pz_ecmul_fast)* ecmul) {
    PZ_FIELD(field, arithmetic, pz_in_p.data, pz_in_p.size / 4);
    PZ_NUMBER(a, field->words);
    pz_fp_enter(field, a, pz_in_a.data);
    *(uint8_t*)pz_out_infinity.data = ecmul(&(pz_curve){field, a}, pz_out_x.data, pz_out_y.data, pz_in_x.data,
                                            pz_in_y.data, pz_in_k.data, field->bits + 1);
}

PZ_KERNEL(ecmul_base) {
    multiply(&pz_core_arithmetic, pz_ecmul_fast);
}

PZ_KERNEL(ecmul_fast) {
    multiply(&pz_zone_arithmetic, pz_ecmul_fast);
}

PZ_KERNEL(ecmul_secure) {
    multiply(&pz_zone_arithmetic, pz_ecmul_secure);
}

PZ_KERNEL(ecmul_tuned) {
    multiply(&pz_tuned_arithmetic, pz_ecmul_tuned);
}

#ifdef __riscv
PZ_KERNEL(ecmul_tuned_zone_mac) {
    multiply(&pz_mac_arithmetic, pz_ecmul_tuned);
}
#endif
