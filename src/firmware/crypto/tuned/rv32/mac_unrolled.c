/* The multiply-accumulate unit's products in straight-line code, and the choice of the code for a length. */
#define UNROLL _Pragma("GCC unroll 16")
#include "mac_scan.h"

#define UNROLLED_NAME(bits) mac_multiply_##bits
#include "../unrolled.h"

PUBLIC_ARITHMETICS(pz_mac_arithmetic, pz_mac_rsa_arithmetic, pz_mac_pair_arithmetic, pz_mac_long_multiply);
