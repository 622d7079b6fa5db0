// Fp, Fp2 and Fp4 on GMP. They are polynomials in one variable here, multiplied by schoolbook, so that they share no
// formula with the firmware's tower.
#pragma once

#include "tables/values.hpp"

namespace pzsim::tables {

class FieldElement {
public:
    // The coefficients are 1, 2 or 4, in the order of <pzsim/crypto.h>.
    FieldElement(Number p, std::vector<Number> coefficients);
    // Whether that header's tower of this degree is a field.
    static bool has_field(const Number& p, size_t degree);

    std::vector<Number> coefficients() const;
    // A whole number in this element's field.
    FieldElement constant(const Number& value) const;

    FieldElement operator+(const FieldElement& other) const;
    FieldElement operator-(const FieldElement& other) const { return *this + other * -1; }
    FieldElement operator*(const FieldElement& other) const;
    FieldElement operator*(const Number& factor) const;
    FieldElement operator/(const FieldElement& other) const { return *this * other.inverse(); }
    bool operator==(const FieldElement&) const = default;

    // 0 for 0.
    FieldElement inverse() const;
    FieldElement power(const Number& exponent) const;

private:
    FieldElement& reduce();

    Number p_;
    std::vector<Number> terms_; // by power of the variable, whose power of the degree is -1 or -2
};

} // namespace pzsim::tables
