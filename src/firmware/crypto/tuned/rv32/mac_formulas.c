/* The formulas for points on pairs with the multiply-accumulate unit, where a call would cost a quarter of a product.
 */
#include "mac_pair.h"

#define WORDS PAIR_WORDS
#define ADD(out, a, b) pair_add(field->modulus, out, a, b)
#define SUB(out, a, b) pair_subtract(field->modulus, out, a, b)
#define MUL(out, a, b) mac_pair_multiply(field, field->modulus, out, a, b, false)
#define SQUARE(out, a) mac_pair_multiply(field, field->modulus, out, a, a, true)
#include "../jacobian_formulas.h"

const pz_point_formulas pz_mac_pair_formulas = {point_twice, point_add_affine};
