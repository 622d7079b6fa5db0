#include <pzsim/crypto.h>
#include <pzsim/kernel.h>

PZ_INPUT(scalar);
PZ_INPUT(u);
PZ_OUTPUT(u);

PZ_KERNEL(x25519_tuned) {
    pz_x25519(pz_out_u.data, pz_in_scalar.data, pz_in_u.data);
}

#ifdef __riscv
PZ_KERNEL(x25519_tuned_zone_mac) {
    pz_x25519_mac(pz_out_u.data, pz_in_scalar.data, pz_in_u.data);
}
#endif
