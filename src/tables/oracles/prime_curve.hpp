// Elliptic curves over Fp, by OpenSSL.
#pragma once

#include "tables/values.hpp"

#include <optional>

namespace pzsim::tables {

// y^2 = x^3 + a x + b
struct PrimeCurve {
    Number p, a, b;
};

struct AffinePoint {
    Number x, y;
};

struct NamedCurve {
    PrimeCurve curve;
    AffinePoint generator;
    Number order;
};

// By OpenSSL's name, such as brainpoolP256r1.
NamedCurve standard_curve(const std::string& name);

// None is the point at infinity.
std::optional<AffinePoint> multiply(const PrimeCurve& curve, const AffinePoint& point, const Number& k);

} // namespace pzsim::tables
