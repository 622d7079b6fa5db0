#include "tables/oracles/field_element.hpp"

namespace pzsim::tables {
namespace {

// The tower's basis 1, u, v, u v is 1, v^2, v, v^3.
std::vector<Number> change_basis(std::vector<Number> terms) {
    if (terms.size() == 4) std::swap(terms[1], terms[2]);
    return terms;
}

} // namespace

FieldElement::FieldElement(Number p, std::vector<Number> coefficients)
    : p_(std::move(p)), terms_(change_basis(std::move(coefficients))) {
    reduce();
}

bool FieldElement::has_field(const Number& p, size_t degree) {
    return is_prime(p) && (degree == 1 || (degree == 2 && p % 8 != 1) || (degree == 4 && p % 8 == 5));
}

std::vector<Number> FieldElement::coefficients() const {
    return change_basis(terms_);
}

FieldElement FieldElement::constant(const Number& value) const {
    std::vector<Number> coefficients(terms_.size());
    coefficients[0] = value;
    return {p_, std::move(coefficients)};
}

FieldElement& FieldElement::reduce() {
    for (Number& term : terms_) mpz_mod(term.get_mpz_t(), term.get_mpz_t(), p_.get_mpz_t());
    return *this;
}

FieldElement FieldElement::operator+(const FieldElement& other) const {
    FieldElement sum = *this;
    for (size_t n = 0; n < terms_.size(); ++n) sum.terms_[n] += other.terms_[n];
    return std::move(sum.reduce());
}

FieldElement FieldElement::operator*(const Number& factor) const {
    FieldElement product = *this;
    for (Number& term : product.terms_) term *= factor;
    return std::move(product.reduce());
}

FieldElement FieldElement::operator*(const FieldElement& other) const {
    const size_t degree = terms_.size();
    const int wrap = p_ % 4 == 3 ? -1 : -2;
    FieldElement product = constant(0);
    for (size_t i = 0; i < degree; ++i)
        for (size_t j = 0; j < degree; ++j)
            product.terms_[(i + j) % degree] += terms_[i] * other.terms_[j] * (i + j < degree ? 1 : wrap);
    return std::move(product.reduce());
}

// A polynomial times its twin with every other term negated has half as many terms, and in the end only a constant.
FieldElement FieldElement::inverse() const {
    FieldElement numerator = constant(1), denominator = *this;
    for (size_t stride = 1; stride < terms_.size(); stride *= 2) {
        FieldElement twin = denominator;
        for (size_t n = stride; n < terms_.size(); n += 2 * stride) twin.terms_[n] = -twin.terms_[n];
        numerator = numerator * twin;
        denominator = denominator * twin;
    }
    Number factor;
    if (mpz_invert(factor.get_mpz_t(), denominator.terms_[0].get_mpz_t(), p_.get_mpz_t()) == 0) factor = 0;
    return numerator * factor;
}

FieldElement FieldElement::power(const Number& exponent) const {
    FieldElement result = constant(1);
    for (size_t bit = bit_length(exponent); bit-- > 0;) {
        result = result * result;
        if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) result = result * *this;
    }
    return result;
}

} // namespace pzsim::tables
