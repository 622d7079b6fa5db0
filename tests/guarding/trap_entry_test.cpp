// The kit's trap entry, under a timer that interrupts all the time.
#include "program.hpp"
#include "tables/kernel.hpp"

#include <nlohmann/json.hpp>

#include <set>

using namespace pzsim;
using namespace pzsim::test;

namespace {

constexpr auto ticking = "tests/guarding/ticking.c";

std::set<std::string> kinds_of_leak(const Finished& checked) {
    CAPTURE(checked.errors);
    REQUIRE(checked.status <= 1);
    const auto report = nlohmann::json::parse(checked.output);
    std::set<std::string> kinds;
    for (const auto& finding : report.at("findings")) kinds.insert(finding.at("kind").get<std::string>());
    return kinds;
}

} // namespace

TEST_CASE("the constant-time kernels stay right and clean under a timer") {
    const std::string preset = GENERATE(both_cores());
    const auto [name, variant, shape] = GENERATE(table<std::string, std::string, std::string>({
        {"modexp", "secure", "256"},
        {"ecmul", "secure", "brainpoolP160r1"},
        {"tate", "secure", "kw4"},
        {"fp-inv", "secure", "256"},
        {"aes", "small", "32"},
        {"aes", "fast", "16"},
        {"sha1", "secure", "100"},
        {"hmac-sha256", "secure", "80"},
    }));
    const tables::Kernel& kernel = tables::find_kernel(name);
    const Program program{preset,
                          {},
                          {"src/firmware/kernels/" + kernel.image + ".c", ticking,
                           "-D" + kernel.variant(variant).function + "=pz_kernel"}};

    Words command{"kernel", name, "--firmware", program.elf(), "--check", "--json", "-"};
    tables::Random random{1, 0};
    for (const std::string& input : kernel.random_inputs(shape, random)) command.push_back(input);
    const Finished checked = program.pzsim(command);
    CAPTURE(preset, name, variant, checked.output);
    CHECK(kinds_of_leak(checked).empty());
    CHECK(checked.status == 0); // so GMP or OpenSSL agrees
}

TEST_CASE("a scheduler that saves the registers to RAM lets a secret escape") {
    const std::string preset = GENERATE(both_cores());
    const std::string engine = GENERATE(Engine::Reference, default_engine()) == Engine::Jit ? "jit" : "reference";
    const auto leaks_with = [&](const std::string& option) {
        const Program program{preset, {}, {"tests/guarding/hashing.c", ticking, option}};
        return kinds_of_leak(program.pzsim({"check", program.elf(), "--json", "-", "--engine", engine}));
    };
    CHECK(leaks_with("-DCOPY_FRAME") == std::set<std::string>{"escape"});
    CHECK(leaks_with("-UCOPY_FRAME").empty());
}

TEST_CASE("a trap with a stack that can't be written ends the run with its cause") {
    const Program program{
        GENERATE(both_cores()), {"zone.guard=exclusive"}, {"tests/guarding/hashing.c", ticking, "-DSHUT_OUT"}};
    const Finished ran = program.pzsim({"run", program.elf(), "--max-cycles", "100000"});
    CHECK(ran.status == 126);
    CHECK_THAT(ran.errors, contains("zone.guard=exclusive keeps the zone for task 0"));
}
