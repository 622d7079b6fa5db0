#include "kernels/bench.hpp"
#include "support/tools.hpp"

#include <nlohmann/json.hpp>

#include <set>

using namespace pzsim;
using namespace pzsim::tables;
using namespace pzsim::test;

namespace {

std::vector<std::string> shapes_of(const std::string& kernel) {
    if (kernel == "modexp") return {"2", "129", "512"};
    if (kernel == "ecmul") return {"brainpoolP160r1", "secp521r1"};
    if (kernel == "tate") return {"k2", "nk4", "kw4"};
    if (kernel == "x25519") return {"255"};
    if (kernel == "aes") return {"16", "24", "32"};
    if (kernel.starts_with("fp-")) return {"nk4", "nk4^2", "nk4^4"};
    return {"1", "64", "150"};
}

std::set<LeakKind> leaks_of(const Kernel& kernel, const Variant& variant, const std::string& machine) {
    const Bench bench{kernel.name, variant.name, machine};
    std::set<LeakKind> kinds;
    Random random{1, 0};
    for (const std::string& shape : shapes_of(kernel.name)) {
        for (int decrypt = 0; decrypt <= int{kernel.can_decrypt}; ++decrypt) {
            const KernelRun run = bench.run(bench.random_inputs(shape, random), decrypt != 0, true);
            CHECK(run.has_read_secret);
            for (const Finding& finding : run.findings) kinds.insert(finding.kind);
        }
    }
    return kinds;
}

} // namespace

TEST_CASE("constant-time kernels are clean, and the other zone kernels leak by timing alone") {
    const std::string machine = GENERATE("zone", "zone-xtensa", "zone-mac");
    for (const Kernel& kernel : all_kernels()) {
        for (const Variant& variant : kernel.variants) {
            if (variant.protection == Protection::None || (machine == "zone-mac" && variant.name != "tuned")) continue;
            CAPTURE(machine, kernel.name, variant.name);
            std::set<LeakKind> kinds = leaks_of(kernel, variant, machine);
            if (variant.protection == Protection::Isolated) {
                CHECK(kinds.erase(LeakKind::Branch) == 1);
                kinds.erase(LeakKind::Address);
            }
            CHECK(kinds.empty());
        }
    }
}

TEST_CASE("kernel --check gives the findings and status 1 for table AES in RAM, and none in the zone") {
    const auto check = [](const std::string& variant) {
        const std::string bytes(32, '7');
        return run_pzsim(
            {"kernel", "aes", "--variant", variant, "--check", "--json", "-", "key=" + bytes, "block=" + bytes});
    };
    const Finished base = check("base");
    CHECK(base.status == 1);
    CHECK(nlohmann::json::parse(base.output)["findings"][0]["kind"] == "address");
    const Finished fast = check("fast");
    CHECK(fast.status == 0);
    CHECK(nlohmann::json::parse(fast.output)["findings"] == nlohmann::json::array());
}
