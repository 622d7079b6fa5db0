// The arithmetic of the co-processor's two fields.
#pragma once

#include <pzsim/b233.h>

#include <array>

namespace pzsim::sir10us {

using Element = std::array<uint32_t, PZ_B233_WORDS>;

// A result, and how many steps of a kind that depends on the operands it took.
struct Counted {
    Element value;
    uint32_t steps;
};

// All take the low 233 bits of their operands. The inverse of 0 is 0.
Element binary_sum(Element a, Element b);
Element binary_product(Element a, Element b);
Element binary_inverse(Element a);

// A step is the subtraction of p.
Counted prime_sum(Element a, Element b);
Element prime_difference(Element a, Element b);
Element prime_product(Element a, Element b);
// By the binary extended Euclidean algorithm. A step is a halving or a subtraction.
Counted prime_inverse(Element a);

} // namespace pzsim::sir10us
