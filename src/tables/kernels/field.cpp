// Single operations in Fp, Fp2 and Fp4.
#include "tables/kernel.hpp"
#include "tables/oracles/pairing.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

constexpr size_t most_field_bits = 1024;

using Operation = FieldElement (*)(const FieldElement& a, const FieldElement& b);

Task prepare(const Inputs& inputs, bool has_b, Operation operation) {
    const Number p = inputs.number("p");
    if (bit_length(p) > most_field_bits || p < 3 || !is_prime(p))
        throw Error{fmt::format("p is not an odd prime of at most {} bits; give one, in hex", most_field_bits)};
    const std::vector<Number> a = inputs.elements("a", p, 0);
    if (!FieldElement::has_field(p, a.size())) {
        throw Error{fmt::format("a has {} parts, and there is no such field here; give 1, or 2 if p is not 1 modulo 8, "
                                "or 4 if p is 5 modulo 8",
                                a.size())};
    }
    const std::vector<Number> b = has_b ? inputs.elements("b", p, a.size()) : a;
    const size_t size = stored_bytes(bit_length(p));
    Task task{{{"p", stored({p}, size)}, {"a", stored(a, size), Storage::SecretInScratchpad}},
              {{"c", stored(operation({p, a}, {p, b}).coefficients(), size)}},
              [p](const auto& outputs) { return present_coefficients(outputs, p); }};
    if (has_b) task.inputs.push_back({"b", stored(b, size), Storage::SecretInScratchpad});
    return task;
}

// The shape is a curve, for its prime, or a prime's bits; then perhaps ^ and a degree.
std::vector<std::string> random_inputs(const std::string& shape, Random& random, bool has_b) {
    const size_t caret = shape.find('^');
    const std::string prime = shape.substr(0, caret);
    Number p;
    if (std::isdigit(prime[0]) != 0)
        mpz_nextprime(p.get_mpz_t(), random.of_bits(std::stoul(prime)).get_mpz_t());
    else
        p = named_curve(prime).curve.p;
    const auto element = [&] {
        std::vector<Number> coefficients(caret == std::string::npos ? 1 : std::stoul(shape.substr(caret + 1)));
        for (Number& coefficient : coefficients) coefficient = random.below(p);
        return hex_list(coefficients);
    };
    std::vector<std::string> assignments{"p=" + hex(p), "a=" + element()};
    if (has_b) assignments.push_back("b=" + element());
    return assignments;
}

Kernel field_kernel(std::string name, bool has_b, std::vector<Variant> variants, Operation operation) {
    return {std::move(name),
            "field",
            has_b ? std::vector<std::string>{"p", "a", "b"} : std::vector<std::string>{"p", "a"},
            "c0 ...",
            "GMP",
            std::move(variants),
            [=](const Inputs& inputs, bool) { return prepare(inputs, has_b, operation); },
            [=](const std::string& shape, Random& random) { return random_inputs(shape, random, has_b); }};
}

Variant secure(std::string function) {
    return {"secure", std::move(function), Protection::ConstantTime};
}

} // namespace

std::vector<Kernel> field_kernels() {
    using Element = const FieldElement&;
    return {field_kernel("fp-add", true, {secure("field_add")}, [](Element a, Element b) { return a + b; }),
            field_kernel("fp-sub", true, {secure("field_subtract")}, [](Element a, Element b) { return a - b; }),
            field_kernel("fp-mul", true, {secure("field_multiply")}, [](Element a, Element b) { return a * b; }),
            field_kernel("fp-mul-minus-2", false, {secure("field_times_minus_2")},
                         [](Element a, Element) { return a * -2; }),
            field_kernel("fp-inv", false,
                         {{"fast", "field_invert_fast", Protection::Isolated}, secure("field_invert_secure")},
                         [](Element a, Element) { return a.inverse(); })};
}

} // namespace pzsim::tables
