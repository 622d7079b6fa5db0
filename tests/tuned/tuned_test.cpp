// What only the tuned code needs. tests/kernels runs it through the same edge cases as the other variants.
#include "kernels/arguments.hpp"
#include "kernels/bench.hpp"
#include "support/tools.hpp"

#include <set>

using namespace pzsim;
using namespace pzsim::tables;
using namespace pzsim::test;

namespace {

Arguments x25519(const Number& scalar, const Number& u) {
    return {"scalar=" + hex(stored({scalar}, 32)), "u=" + hex(stored({u}, 32))};
}

} // namespace

TEST_CASE("the tuned arithmetics agree with the plain one at every length, also in place") {
    const std::string machine = GENERATE("zone", "zone-xtensa", "zone-mac");
    const bool has_mac = machine == "zone-mac";
    const ScratchFolder folder;
    const Finished build =
        run_pzsim({"cc", "--machine", machine, source_path("tests/tuned/library.c"), "-o", folder.path("library.elf"),
                   has_mac ? "-DARITHMETIC=pz_mac_rsa_arithmetic" : "-DARITHMETIC=pz_tuned_rsa_arithmetic",
                   has_mac ? "-DX25519=pz_x25519_mac" : "-DX25519=pz_x25519"});
    REQUIRE(build.errors.empty());
    CHECK(run_pzsim({"run", "--machine", machine, folder.path("library.elf")}).status == 0);
}

TEST_CASE("tuned modexp is right, clean and of one speed at the lengths that have their own code") {
    const Bench bench{"modexp", "tuned", GENERATE(machines_for("tuned"))};
    const size_t bits = GENERATE(256, 1024, 2048);
    Random random{1, 0};
    const KernelRun checked = bench.run(bench.random_inputs(std::to_string(bits), random), false, true);
    CHECK(checked.has_read_secret);
    CHECK(checked.findings.empty());
    // With this modulus R is 1, so the base keeps its limbs of all ones in Montgomery form.
    for (const Number& exponent : std::vector<Number>{0, ones(bits)})
        CHECK(bench.run(modexp(ones(bits) - 2, exponent, ones(bits))).kernel.cycles == checked.kernel.cycles);
}

TEST_CASE("tuned modexp fits the scratchpad at the longest modulus of each window") {
    const Bench bench{"modexp", "tuned", GENERATE("zone-xtensa", "zone-mac")};
    Random random{2, 0};
    for (const char* bits : {"1536", "3072", "4096"})
        CHECK(bench.run(bench.random_inputs(bits, random)).scratchpad_bytes < 10 * 1024);
}

TEST_CASE("tuned ecmul is right for every point of small curves, whatever their order") {
    const Bench bench{"ecmul", "tuned", GENERATE("zone-xtensa", "zone-mac")};
    Random random{3, 0};
    // The groups have 9, 12, 32 and 37 points. In the last, no row of the table is infinity, but sums are.
    for (const auto& [p, a, b] : {std::array{5, 1, 1}, {7, 0, 1}, {31, 30, 0}, {29, 4, 20}}) {
        std::set<uint64_t> cycles;
        for (int x = 0; x < p; ++x)
            for (int y = 0; y <= p / 2; ++y)
                if ((x * x * x + a * x + b - y * y) % p == 0)
                    for (int n = 0; n < 4; ++n) {
                        const Number k = random.below(Number{2} << bit_length(p));
                        cycles.insert(bench.run(ecmul({p, a, b}, {x, y}, k)).kernel.cycles);
                    }
        CHECK(cycles.size() == 1);
    }
}

TEST_CASE("tuned ecmul is right where long sums meet equal points, opposite points and infinity") {
    const Bench bench{"ecmul", "tuned", GENERATE(machines_for("tuned"))};
    const Number p = GENERATE(Number{ones(255) - 18}, ones(521));
    Random random{4, 0};
    std::set<uint64_t> cycles;
    // On y^2 = x^3 + 1 these have the orders 2, 3 and 6. On y^2 = x^3 + 4 x, (2, 4) has the order 4.
    for (const AffinePoint& point : std::vector<AffinePoint>{{p - 1, 0}, {0, 1}, {2, 3}})
        cycles.insert(bench.run(ecmul({p, 0, 1}, point, random.of_bits(bit_length(p) + 1))).kernel.cycles);
    cycles.insert(bench.run(ecmul({p, 4, 0}, {2, 4}, random.of_bits(bit_length(p)) | 1)).kernel.cycles);
    CHECK(cycles.size() == 1);
}

TEST_CASE("tuned ecmul is right for the scalars whose last addition is a doubling") {
    const Bench bench{"ecmul", "tuned", GENERATE("zone-xtensa", "zone-mac")};
    const auto [curve, point, n] = standard_curve("prime256v1");
    // If the last digit is d, the sum before it is k - d, which is d modulo n for k = n + 2 d.
    for (int d = -16; d <= 16; ++d)
        if ((n + d) % 32 == 0) bench.run(ecmul(curve, point, n + 2 * d));
}

TEST_CASE("x25519 gives the answers of RFC 7748") {
    const Bench bench{"x25519", "tuned", GENERATE(machines_for("tuned"))};
    CHECK(bench
              .run({"scalar=a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
                    "u=e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"})
              .outputs == Outputs{{"u", "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"}});
    CHECK(bench.run(x25519(9, 9)).outputs ==
          Outputs{{"u", "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"}});
}

TEST_CASE("x25519 takes non-canonical and low-order points, and the same cycles for all inputs") {
    const Bench bench{"x25519", "tuned", GENERATE(machines_for("tuned"))};
    const Number p = ones(255) - 18, top_bit = Number{1} << 255;
    const Number order_8{"325606250916557431795983626356110631294008115727848805560023387167927233504"};
    const Number other_order_8{"39382357235489614581723060781553021112529911719440698176882885853963445705823"};
    Random random{5, 0};
    std::set<uint64_t> cycles;
    for (const Number& u : std::vector<Number>{0, 1, p - 1, p, p + 1, order_8, other_order_8, order_8 + top_bit}) {
        const KernelRun run = bench.run(x25519(random.of_bits(256), u));
        CHECK(run.outputs == Outputs{{"u", std::string(64, '0')}});
        cycles.insert(run.kernel.cycles);
    }
    for (const Number& u : std::vector<Number>{2, p - 2, p + 9, top_bit + 9, ones(128), ones(255), ones(256)})
        for (const Number& scalar : std::vector<Number>{0, ones(256)})
            cycles.insert(bench.run(x25519(scalar, u)).kernel.cycles);
    for (int n = 0; n < 8; ++n) cycles.insert(bench.run(bench.random_inputs("255", random)).kernel.cycles);
    CHECK(cycles.size() == 1);
}

TEST_CASE("x25519 refuses operands that are not 32 bytes") {
    const Finished run = run_pzsim({"kernel", "x25519", "scalar=" + std::string(64, '1'), "u=09"});
    CHECK(run.status == 125);
    CHECK_THAT(run.errors, Catch::Contains("give 32, lowest first"));
}

TEST_CASE("zone-mac starts at most one product in four cycles, of any kind") {
    const std::string statement = GENERATE("pz_mac_mul(0, 1)", "pz_mac_twice_out(2, 0, 1)", "pz_mac_low(2, 1)",
                                           "pz_mac_reduce(0, 1, 0); pz_cr_mul_temp(1, 2, 3)");
    const ScratchFolder folder;
    std::string source = "#include <pzsim/zone_mac.h>\n__attribute__((noipa)) void products(void) {";
    for (int n = 0; n < 50; ++n) source += statement + ";";
    source += "}\nint main(void) { products(); }\n";
    REQUIRE(run_pzsim({"cc", folder.write("products.c", source), "-o", folder.path("products.elf")}).errors.empty());
    Machine machine{MachineConfig::open("zone-mac")};
    machine.load(Firmware::open(folder.path("products.elf")));
    machine.measure("products");
    REQUIRE(machine.run(1'000'000).reason == StopReason::Exit);
    const uint64_t products = 50 * (1 + uint64_t(std::ranges::count(statement, ';')));
    CHECK(machine.regions().at("products").cycles == Approx(4 * products).margin(3));
}

TEST_CASE("every tuned cell is right, clean and within its limit") {
    const Finished tables = run_pzsim({"tables", "tuned/"});
    CHECK(tables.status == 0);
    CHECK_THAT(tables.output, Catch::Contains("x25519") && Catch::Contains("pairing-256") && !Catch::Contains("OVER"));
}
