// Inputs for the public-key kernels.
#pragma once

#include "tables/oracles/prime_curve.hpp"

namespace pzsim::test {

using namespace tables;

using Arguments = std::vector<std::string>;

inline Number ones(size_t bits) {
    return (Number{1} << bits) - 1;
}

inline Arguments modexp(const Number& base, const Number& exponent, const Number& modulus) {
    return {"base=" + hex(base), "exponent=" + hex(exponent), "modulus=" + hex(modulus)};
}

inline Arguments ecmul(const PrimeCurve& curve, const AffinePoint& point, const Number& k) {
    return {"p=" + hex(curve.p), "a=" + hex(curve.a), "b=" + hex(curve.b),
            "x=" + hex(point.x), "y=" + hex(point.y), "k=" + hex(k)};
}

} // namespace pzsim::test
