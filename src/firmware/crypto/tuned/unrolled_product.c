/* The zone's products in straight-line code, and the choice of the code for a length. */
#define UNROLL _Pragma("GCC unroll 8")
#define staircase short_staircase
#include "scan.h"

#define UNROLLED_NAME(bits) multiply_##bits
#include "unrolled.h"

PUBLIC_ARITHMETICS(pz_tuned_arithmetic, pz_tuned_rsa_arithmetic, pz_pair_arithmetic, pz_long_multiply);
