// The reduced Tate pairing from its definition: Miller's function with its vertical lines, then one plain power.
#pragma once

#include "tables/oracles/field_element.hpp"
#include "tables/oracles/prime_curve.hpp"

namespace pzsim::tables {

struct Point {
    FieldElement x, y;
};

// y^2 = x^3 + a x + b over the field of a and b.
struct Curve {
    FieldElement a, b;

    bool contains(const Point& point) const { return point.y * point.y == (point.x * point.x + a) * point.x + b; }
    // None is the point at infinity.
    std::optional<Point> multiply(const Point& point, const Number& k) const;
};

// From benchmarks/papers/pairing-curves.toml, whose head gives the twists.
struct PairingCurve {
    struct KnownAnswer {
        Point p, q;
        FieldElement pairing;
    };

    size_t degree;
    PrimeCurve parameters;
    Number order;
    std::vector<KnownAnswer> known_answers;

    static const PairingCurve& named(const std::string& name);

    Curve base() const;
    Curve twist() const;
    // p is on base() and q on twist(), and both have the curve's order.
    FieldElement pairing(const Point& p, const Point& q) const;
};

// One of the pairing curves, or else of OpenSSL's.
NamedCurve named_curve(const std::string& name);

} // namespace pzsim::tables
