// The kernels on elliptic curves: ecmul and tate.
#include "tables/kernel.hpp"
#include "tables/oracles/pairing.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

#include <algorithm>

namespace pzsim::tables {
namespace {

constexpr size_t most_curve_bits = 521;

PrimeCurve read_curve(const Inputs& inputs) {
    const Number p = inputs.number("p");
    if (bit_length(p) > most_curve_bits)
        throw Error{fmt::format("p has {} bits; give at most {}", bit_length(p), most_curve_bits)};
    if (p <= 3 || !is_prime(p)) throw Error{"p is not a prime above 3; give the curve's prime, in hex"};
    PrimeCurve curve{p, inputs.element("a", p), inputs.element("b", p)};
    if ((4 * curve.a * curve.a * curve.a + 27 * curve.b * curve.b) % p == 0)
        throw Error{"the curve is singular; give an a and b for which 4 a^3 + 27 b^2 is not 0 modulo p"};
    return curve;
}

Task prepare_ecmul(const Inputs& inputs, bool /*decrypt*/) {
    const PrimeCurve curve = read_curve(inputs);
    const Number& p = curve.p;
    const Number x = inputs.element("x", p), y = inputs.element("y", p), k = inputs.number("k");
    if ((y * y - (x * x + curve.a) * x - curve.b) % p != 0)
        throw Error{"the point is not on the curve; give an x and y for which y^2 = x^3 + a x + b modulo p"};
    const size_t k_bits = bit_length(p) + 1;
    if (bit_length(k) > k_bits)
        throw Error{fmt::format("k has {} bits; give at most {}, one more than p has", bit_length(k), k_bits)};

    const std::optional<AffinePoint> product = multiply(curve, {x, y}, k);
    const size_t size = stored_bytes(bit_length(p));
    return {{{"p", stored({p}, size)},
             {"a", stored({curve.a}, size)},
             {"b", stored({curve.b}, size)},
             {"x", stored({x}, size)},
             {"y", stored({y}, size)},
             {"k", stored({k}, stored_bytes(k_bits)), Storage::SecretInScratchpad}},
            {{"x", stored({product ? product->x : 0}, size)},
             {"y", stored({product ? product->y : 0}, size)},
             {"infinity", {uint8_t(product ? 0 : 1)}}},
            [p, size](const std::vector<Operand>& outputs) -> Outputs {
                if (outputs[2].bytes[0] != 0) return {{"infinity", hex(outputs[2].bytes)}};
                const auto coordinate = [&](size_t n) { return hex(stored_numbers(outputs[n].bytes, size)[0], p); };
                return {{"x", coordinate(0)}, {"y", coordinate(1)}};
            }};
}

std::vector<std::string> random_ecmul(const std::string& name, Random& random) {
    const auto [curve, generator, order] = named_curve(name);
    const AffinePoint point = multiply(curve, generator, random.below(order)).value();
    return {"p=" + hex(curve.p), "a=" + hex(curve.a), "b=" + hex(curve.b),
            "x=" + hex(point.x), "y=" + hex(point.y), "k=" + hex(random.below(order))};
}

Point read_point(const Inputs& inputs, const std::string& name, const PairingCurve& pairing, const Curve& curve,
                 std::string_view place) {
    const Number& p = pairing.parameters.p;
    const size_t degree = curve.a.coefficients().size();
    Point point{{p, inputs.elements(name + "_x", p, degree)}, {p, inputs.elements(name + "_y", p, degree)}};
    const auto refusal = [&](std::string_view problem) {
        return Error{fmt::format("({0}_x, {0}_y) {1}; give a point of order {2} on {3}", name, problem,
                                 hex(pairing.order), place)};
    };
    if (!curve.contains(point)) throw refusal(fmt::format("is not on {}", place));
    if (curve.multiply(point, pairing.order)) throw refusal("has the wrong order");
    return point;
}

Task prepare_tate(const Inputs& inputs, bool /*decrypt*/) {
    const std::string& name = inputs.text("curve");
    const PairingCurve& curve = PairingCurve::named(name);
    const Point p = read_point(inputs, "p", curve, curve.base(), "the curve");
    const Point q = read_point(inputs, "q", curve, curve.twist(), "the curve's twist");
    const size_t size = stored_bytes(bit_length(curve.parameters.p));
    return {{{"curve", {name.c_str(), name.c_str() + name.size() + 1}},
             {"p_x", stored(p.x.coefficients(), size)},
             {"p_y", stored(p.y.coefficients(), size)},
             {"q_x", stored(q.x.coefficients(), size), Storage::SecretInScratchpad},
             {"q_y", stored(q.y.coefficients(), size), Storage::SecretInScratchpad}},
            {{"c", stored(curve.pairing(p, q).coefficients(), size)}},
            [prime = curve.parameters.p](const auto& outputs) { return present_coefficients(outputs, prime); }};
}

std::vector<std::string> random_tate(const std::string& name, Random& random) {
    const PairingCurve& curve = PairingCurve::named(name);
    const Point p = curve.base().multiply(curve.known_answers[0].p, random.below(curve.order)).value();
    const Point q = curve.twist().multiply(curve.known_answers[0].q, random.below(curve.order)).value();
    return {"curve=" + name, "p_x=" + hex_list(p.x.coefficients()), "p_y=" + hex_list(p.y.coefficients()),
            "q_x=" + hex_list(q.x.coefficients()), "q_y=" + hex_list(q.y.coefficients())};
}

} // namespace

Kernel ecmul_kernel() {
    return {"ecmul",
            "ecmul",
            {"p", "a", "b", "x", "y", "k"},
            "x y, or infinity",
            "OpenSSL",
            {{"base", "ecmul_base", Protection::None},
             {"fast", "ecmul_fast", Protection::Isolated},
             {"secure", "ecmul_secure", Protection::ConstantTime},
             tuned_variant("ecmul")},
            prepare_ecmul,
            random_ecmul,
            false,
            {"secure", "base"}};
}

Kernel tate_kernel() {
    return {"tate",       "tate",      {"curve", "p_x", "p_y", "q_x", "q_y"},
            "c0 c1 ...",  "GMP",       {{"secure", "tate_secure", Protection::ConstantTime}, tuned_variant("tate")},
            prepare_tate, random_tate, false,
            {"secure"}};
}

} // namespace pzsim::tables
