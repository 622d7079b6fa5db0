#include "tables/oracles/pairing.hpp"

#include "tables/paper_files.hpp"

#include <fmt/format.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

// None if the line through the two is vertical.
std::optional<FieldElement> slope(const FieldElement& a, const Point& p, const Point& q) {
    if (p.x != q.x) return (q.y - p.y) / (q.x - p.x);
    if (p.y == q.y * -1) return std::nullopt;
    return (p.x * p.x * 3 + a) / (p.y * 2);
}

// Returns k point, and calls step(from, slope, to, doubles) for each doubling and addition on the way.
template <class Step>
std::optional<Point> double_and_add(const FieldElement& a, const Point& point, const Number& k, Step step) {
    std::optional<Point> t;
    const auto add = [&](const Point& other, bool doubles) -> std::optional<Point> {
        const std::optional<FieldElement> m = slope(a, *t, other);
        std::optional<Point> sum;
        if (m) {
            const FieldElement x = *m * *m - t->x - other.x;
            sum = Point{x, *m * (t->x - x) - t->y};
        }
        step(*t, m, sum, doubles);
        return sum;
    };
    for (size_t bit = bit_length(k); bit-- > 0;) {
        if (t) t = add(*t, true);
        if (mpz_tstbit(k.get_mpz_t(), bit) != 0) t = t ? add(point, false) : point;
    }
    return t;
}

FieldElement widened(const Number& p, std::vector<Number> coefficients, size_t degree) {
    coefficients.resize(degree);
    return {p, std::move(coefficients)};
}

Number read_number(toml::node_view<const toml::node> node) {
    return node.is_integer() ? Number{node.ref<int64_t>()} : Number{node.ref<std::string>(), 16};
}

FieldElement read_element(const Number& p, toml::node_view<const toml::node> node) {
    if (!node.is_array()) return {p, {read_number(node)}};
    std::vector<Number> coefficients;
    for (size_t n = 0; node[n]; ++n) coefficients.push_back(read_number(node[n]));
    return {p, std::move(coefficients)};
}

PairingCurve read_curve(toml::node_view<const toml::node> entry) {
    const Number p = read_number(entry["p"]);
    PairingCurve curve{size_t(entry["k"].ref<int64_t>()),
                       {p, (read_number(entry["a"]) + p) % p, read_number(entry["b"])},
                       read_number(entry["r"]),
                       {}};
    for (size_t n = 0; entry["case"][n]; ++n) {
        const auto field = [&](std::string_view key) { return read_element(p, entry["case"][n][key]); };
        curve.known_answers.push_back({{field("p_x"), field("p_y")}, {field("q_x"), field("q_y")}, field("pairing")});
    }
    return curve;
}

const std::map<std::string, PairingCurve>& pairing_curves() {
    static const auto curves = [] {
        const toml::table file = read_paper_file("pairing-curves");
        std::map<std::string, PairingCurve> all;
        for (const auto& entry : *file["curve"].as_table())
            all.emplace(entry.first.str(), read_curve(file["curve"][entry.first.str()]));
        return all;
    }();
    return curves;
}

} // namespace

std::optional<Point> Curve::multiply(const Point& point, const Number& k) const {
    return double_and_add(a, point, k, [](const auto&...) {});
}

const PairingCurve& PairingCurve::named(const std::string& name) {
    if (pairing_curves().contains(name)) return pairing_curves().at(name);
    std::vector<std::string> names;
    for (const auto& entry : pairing_curves()) names.push_back(entry.first);
    throw Error{fmt::format("there is no curve '{:.40}'; give one of {}", name, fmt::join(names, ", "))};
}

Curve PairingCurve::base() const {
    return {{parameters.p, {parameters.a}}, {parameters.p, {parameters.b}}};
}

Curve PairingCurve::twist() const {
    const FieldElement by = degree == 2 ? FieldElement{parameters.p, {-1}} : FieldElement{parameters.p, {0, 1}};
    return {by * by * parameters.a, by * by * by * parameters.b};
}

FieldElement PairingCurve::pairing(const Point& p, const Point& q) const {
    const auto lifted = [&](const FieldElement& element) {
        return widened(parameters.p, element.coefficients(), degree);
    };
    // The twist is by the square of the tower's last generator.
    std::vector<Number> generator(degree);
    generator[degree / 2] = 1;
    const FieldElement g{parameters.p, generator};
    const Point at{lifted(q.x) / g.power(2), lifted(q.y) * g / g.power(4)};

    FieldElement f = g.constant(1);
    const auto step = [&](const Point& t, const std::optional<FieldElement>& m, const std::optional<Point>& sum,
                          bool doubles) {
        if (doubles) f = f * f;
        const FieldElement run = at.x - lifted(t.x);
        f = m ? f * (at.y - lifted(t.y) - lifted(*m) * run) / (at.x - lifted(sum->x)) : f * run;
    };
    double_and_add(base().a, p, order, step);
    Number field_size;
    mpz_pow_ui(field_size.get_mpz_t(), parameters.p.get_mpz_t(), degree);
    return f.power((field_size - 1) / order);
}

NamedCurve named_curve(const std::string& name) {
    if (!pairing_curves().contains(name)) return standard_curve(name);
    const PairingCurve& curve = PairingCurve::named(name);
    const Point& point = curve.known_answers[0].p;
    return {curve.parameters, {point.x.coefficients()[0], point.y.coefficients()[0]}, curve.order};
}

} // namespace pzsim::tables
