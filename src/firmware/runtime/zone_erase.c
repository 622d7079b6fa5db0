#include <pzsim/zone.h>

void pz_zone_erase(void) {
    pz_cr_clear(0);
    pz_cr_clear(1);
    pz_cr_clear(2);
    pz_cr_clear(3);
    pz_cr_clear(4);
    pz_cr_clear(5);
    pz_cr_clear(6);
    pz_cr_clear(7);
    pz_mt_temp(0, 0);
    pz_mt_temp(1, 0);
    pz_mt_temp(2, 0);
    pz_mt_temp(3, 0);
    pz_mt_hi(0);
    pz_mt_lo(0);
    pz_shlcr_2sbox_in(0);
    pz_reset_predicate();
    pz_reset_carry();
    pz_swap_carry();
    pz_reset_carry();
    for (uintptr_t at = (uintptr_t)pz_zone_stack_bottom; at < (uintptr_t)pz_zone_stack_top; at += 16)
        pz_cr_store(0, at, 0);
}
