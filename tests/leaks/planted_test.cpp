#include "support/catch.hpp"
#include "support/tools.hpp"

#include <pzsim/leak_check.hpp>

#include <set>
#include <sstream>

using namespace pzsim;
using namespace pzsim::test;

namespace {

struct Outcome {
    std::vector<Finding> findings;
    Counters counters;
};

Outcome run(const MachineConfig& config, const Firmware& firmware, const std::string& name, const std::string& twin,
            Engine engine, bool is_checked = true) {
    Machine machine{config, engine};
    machine.set_console({.arguments = {"planted", name, twin}});
    machine.load(firmware);
    std::optional<LeakCheck> check;
    if (is_checked) {
        check.emplace(machine).secret_symbol("key");
        check->public_symbol("output");
    }
    REQUIRE(machine.run(10'000'000).reason == StopReason::Exit);
    if (!check) return {{}, machine.counters()};
    REQUIRE(check->has_read_secret());
    return {check->findings(), machine.counters()};
}

std::set<std::string> kinds(const Outcome& outcome) {
    std::set<std::string> names;
    for (const Finding& finding : outcome.findings) names.emplace(leak_name(finding.kind));
    return names;
}

} // namespace

TEST_CASE("each planted leak is found, and its twin is clean") {
    const std::string preset = GENERATE("zone", "zone-xtensa");
    const ScratchFolder folder;
    const std::string elf = folder.path("planted.elf");
    REQUIRE(run_pzsim({"cc", "--machine", preset, source_path("tests/leaks/planted.c"), "-o", elf}).status == 0);
    const MachineConfig config = MachineConfig::open(preset);
    const Firmware firmware = Firmware::open(elf);

    std::istringstream list{run_pzsim({"run", elf}).output};
    size_t planted = 0;
    for (std::string kind, name; list >> kind >> name; ++planted) {
        CAPTURE(preset, name);
        const Outcome leaky = run(config, firmware, name, "leaky", default_engine());
        CHECK(kinds(leaky) == std::set{kind});
        for (const Finding& finding : leaky.findings) {
            CHECK(std::ranges::count(finding.stack, "leaky_" + name, &CodePlace::function) == 1);
            CHECK(finding.count % 100 == 0);
            CHECK(!finding.origins.empty());
        }
        CHECK((run(config, firmware, name, "leaky", Engine::Reference).findings == leaky.findings));
        CHECK((run(config, firmware, name, "leaky", default_engine(), false).counters == leaky.counters));
        for (const Engine engine : {Engine::Reference, default_engine()})
            CHECK(kinds(run(config, firmware, name, "clean", engine)).empty());
    }
    CHECK(planted >= 38);
}
