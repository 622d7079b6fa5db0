/* The formulas for points on any arithmetic. */
#include "../formulas.h"

#define WORDS (field->words)
#define SQUARE(out, a) MUL(out, a, a)
#include "jacobian_formulas.h"

const pz_point_formulas pz_general_formulas = {point_twice, point_add_affine};
