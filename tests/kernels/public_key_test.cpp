#include "arguments.hpp"
#include "bench.hpp"
#include "tables/oracles/pairing.hpp"

#include <set>

using namespace pzsim::tables;
using namespace pzsim::test;

namespace {

Arguments tate(const std::string& curve, const Point& p, const Point& q) {
    return {"curve=" + curve, "p_x=" + hex_list(p.x.coefficients()), "p_y=" + hex_list(p.y.coefficients()),
            "q_x=" + hex_list(q.x.coefficients()), "q_y=" + hex_list(q.y.coefficients())};
}

FieldElement element_of(const KernelRun& run, const Number& p) {
    std::vector<Number> coefficients;
    for (const auto& output : run.outputs) coefficients.emplace_back(output.second, 16);
    return {p, coefficients};
}

} // namespace

TEST_CASE("modexp is right at the edges of words and limbs") {
    const std::string variant = GENERATE("base", "fast", "fast-small", "secure", "tuned");
    const Bench bench{"modexp", variant, GENERATE_REF(machines_for(variant))};
    Random random{1, 0};
    for (const size_t bits : {2, 3, 31, 32, 33, 64, 127, 128, 129, 255, 256, 257, 385}) {
        const Number smallest = (Number{1} << (bits - 1)) + 1;
        bench.run(modexp(ones(bits) - 1, ones(bits), ones(bits)));
        bench.run(modexp(ones(bits), random.of_bits(bits), smallest));
        bench.run(bench.random_inputs(std::to_string(bits), random));
    }
    for (const int base : {0, 1, 3, 9, 1000})
        for (const int exponent : {0, 1, 2}) bench.run(modexp(base, exponent, 9));
}

TEST_CASE("modexp fits the scratchpad up to its largest modulus") {
    const std::string variant = GENERATE("base", "fast", "fast-small", "secure");
    const Bench bench{"modexp", variant, GENERATE(zone_machines())};
    Random random{2, 0};
    // 2176 bits are the most that get the widest window.
    for (const size_t bits : {2176, 4096}) {
        const KernelRun run = bench.run(modexp(random.of_bits(bits), random.of_bits(40), random.of_bits(bits) | 1));
        CHECK(run.scratchpad_bytes <= 9 * 1024);
    }
}

TEST_CASE("the cycles of constant-time modexp depend on the modulus's length alone") {
    const std::string variant = GENERATE("secure", "tuned");
    const Bench bench{"modexp", variant, GENERATE_REF(machines_for(variant))};
    const size_t bits = GENERATE(7, 128, 300);
    Random random{3, 0};
    std::set<uint64_t> cycles;
    for (const Number& modulus : std::vector<Number>{ones(bits), ones(bits - 1) + 2, random.of_bits(bits) | 1})
        for (const Number& exponent : std::vector<Number>{0, 1, ones(bits), random.of_bits(bits)})
            cycles.insert(bench.run(modexp(random.below(modulus), exponent, modulus)).kernel.cycles);
    CHECK(cycles.size() == 1);
}

TEST_CASE("ecmul is right for the edge scalars, and constant-time code takes the same cycles for all") {
    const std::string variant = GENERATE("base", "fast", "secure", "tuned");
    const Bench bench{"ecmul", variant, GENERATE_REF(machines_for(variant))};
    const auto [curve, point, n] = standard_curve(GENERATE("secp128r1", "secp160k1", "prime256v1"));
    std::set<uint64_t> cycles;
    for (const Number& k : std::vector<Number>{0, 1, 2, n - 2, n - 1, n, n + 1, n + 2, ones(bit_length(curve.p) + 1)}) {
        const KernelRun run = bench.run(ecmul(curve, point, k));
        CHECK((run.outputs == Outputs{{"infinity", "01"}}) == (k % n == 0));
        cycles.insert(run.kernel.cycles);
    }
    CHECK((cycles.size() == 1) == (variant == "secure" || variant == "tuned"));
}

TEST_CASE("ecmul is right for points of small order") {
    const std::string variant = GENERATE("base", "fast", "secure", "tuned");
    const Bench bench{"ecmul", variant, GENERATE_REF(machines_for(variant))};
    // y^2 = x^3 + 1 over F11 has 12 points. These have the orders 2, 3, 4, 6 and 12.
    for (const AffinePoint& point : std::vector<AffinePoint>{{10, 0}, {0, 1}, {5, 4}, {2, 3}, {7, 5}})
        for (int k = 0; k < 16; ++k) bench.run(ecmul({11, 0, 1}, point, k));
}

TEST_CASE("field operations are right on edge and random values") {
    const std::string machine = GENERATE(zone_machines());
    using Code = std::pair<std::string, std::string>;
    const auto [kernel, variant] =
        GENERATE(Code{"fp-add", "secure"}, Code{"fp-sub", "secure"}, Code{"fp-mul", "secure"},
                 Code{"fp-mul-minus-2", "secure"}, Code{"fp-inv", "fast"}, Code{"fp-inv", "secure"});
    const Bench bench{kernel, variant, machine};
    const bool has_b = find_kernel(kernel).inputs.back() == "b";
    Random random{4, 0};
    for (const Number& p : std::vector<Number>{3, ones(128) - 158, ones(255) - 18, ones(521)}) {
        std::set<uint64_t> cycles;
        for (const Number& a : std::vector<Number>{0, 1, p - 1, Number{1} << (bit_length(p) - 1), random.below(p)}) {
            Arguments inputs{"p=" + hex(p), "a=" + hex(a)};
            if (has_b) inputs.push_back("b=" + hex(p - 1));
            cycles.insert(bench.run(inputs).kernel.cycles);
        }
        CHECK((cycles.size() == 1) == (variant == "secure"));
    }
    for (const char* shape : {"129", "1024", "k2^2", "nk4^2", "kw4^4"}) bench.run(bench.random_inputs(shape, random));
}

TEST_CASE("the pairing gives the known answers, is bilinear, and takes the same cycles for every Q") {
    const std::string name = GENERATE("k2", "nk4", "kw4");
    const std::string variant = GENERATE("secure", "tuned");
    const Bench bench{"tate", variant, GENERATE_REF(machines_for(variant))};
    const PairingCurve& curve = PairingCurve::named(name);
    const Number& prime = curve.parameters.p;
    REQUIRE(curve.known_answers.size() == 2);
    for (const auto& [p, q, pairing] : curve.known_answers)
        CHECK(element_of(bench.run(tate(name, p, q)), prime) == pairing);

    const auto& [p, q, pairing] = curve.known_answers[0];
    Random random{5, 0};
    const Number a = random.below(curve.order), b = random.below(curve.order);
    const Point a_p = curve.base().multiply(p, a).value();
    const KernelRun first = bench.run(tate(name, a_p, q));
    const KernelRun second = bench.run(tate(name, a_p, curve.twist().multiply(q, b).value()));
    CHECK(element_of(first, prime) == pairing.power(a));
    CHECK(element_of(second, prime) == pairing.power(a * b));
    CHECK(first.kernel.cycles == second.kernel.cycles);
}
