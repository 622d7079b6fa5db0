#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

#include <string.h>

PZ_INPUT(curve);
PZ_INPUT(p_x);
PZ_INPUT(p_y);
PZ_INPUT(q_x);
PZ_INPUT(q_y);
PZ_OUTPUT(c);

static PZ_NUMBER(lines, PZ_CURVE_K2_LINE_WORDS);

PZ_KERNEL(tate_secure) {
    const char* name = pz_in_curve.data;
    if (strcmp(name, "k2") == 0) {
        pz_tate_k2_precompute(&pz_curve_k2, lines, pz_in_p_x.data, pz_in_p_y.data);
        pz_tate_k2(&pz_curve_k2, pz_out_c.data, lines, pz_in_q_x.data, pz_in_q_y.data);
    } else {
        pz_tate_k4(strcmp(name, "nk4") == 0 ? &pz_curve_nk4 : &pz_curve_kw4, pz_out_c.data, pz_in_p_x.data,
                   pz_in_p_y.data, pz_in_q_x.data, pz_in_q_y.data);
    }
}

static void tuned(const pz_arithmetic* arithmetic) {
    const char* name = pz_in_curve.data;
    const pz_pairing_curve* curve = strcmp(name, "k2") == 0    ? &pz_curve_k2
                                    : strcmp(name, "nk4") == 0 ? &pz_curve_nk4
                                                               : &pz_curve_kw4;
    pz_tate_tuned(curve, arithmetic, pz_out_c.data, pz_in_p_x.data, pz_in_p_y.data, pz_in_q_x.data, pz_in_q_y.data);
}

PZ_KERNEL(tate_tuned) {
    tuned(&pz_tuned_arithmetic);
}

#ifdef __riscv
PZ_KERNEL(tate_tuned_zone_mac) {
    tuned(&pz_mac_arithmetic);
}
#endif
