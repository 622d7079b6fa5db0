// The three teaching examples. Each makes its key from a word, and OpenSSL says what that key is.
#include "support/catch.hpp"
#include "support/tools.hpp"
#include "tables/oracles/openssl.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace pzsim;
using namespace pzsim::test;

namespace {

tables::Bytes key_of(const std::string& word) {
    tables::Bytes key = tables::digest("SHA256", {word.begin(), word.end()});
    key.resize(16);
    return key;
}

class Example {
public:
    Example(const std::string& folder, const std::string& source, const std::string& isa)
        : machine_{"--machine", source_path("examples/" + folder + "/machine.toml"), "--set", "core.isa=" + isa} {
        const Finished built =
            pzsim({"cc", "-Wall", "-Wextra", source_path("examples/" + folder + "/" + source), "-o"});
        CAPTURE(folder, isa, built.errors);
        REQUIRE(built.errors.empty());
    }

    // The program and its machine follow `command`.
    Finished pzsim(std::vector<std::string> command, const std::vector<std::string>& rest = {}) const {
        command.push_back(folder_.path("example.elf"));
        command.insert(command.end(), machine_.begin(), machine_.end());
        command.insert(command.end(), rest.begin(), rest.end());
        return run_pzsim(command);
    }

private:
    ScratchFolder folder_;
    std::vector<std::string> machine_;
};

std::string report(const std::string& from_base, const std::string& word) {
    return fmt::format("zone kernel  nothing\nbase kernel  {}\nthe key was  {}\n", from_base,
                       tables::hex(key_of(word)));
}

} // namespace

TEST_CASE("each attack recovers the base kernel's whole key, and nothing from the zone") {
    const auto [folder, source, isa] = GENERATE(table<std::string, std::string, std::string>({
        {"cold-boot", "cold_boot.c", "rv32imc"},
        {"cold-boot", "cold_boot.c", "xtensa"},
        {"cache-timing", "cache_timing.c", "rv32imc"},
        {"cache-timing", "cache_timing.c", "xtensa"},
        {"branch-timing", "branch_timing.c", "rv32imc"},
    }));
    const Example example{folder, source, isa};
    // As an exponent, the key of "8" starts with eight zero bits or more.
    for (const std::string word : {"example", "another key", "0", "1", "2", "3", "4", "8"}) {
        CAPTURE(folder, isa, word);
        const Finished ran = example.pzsim({"run"}, {"--max-cycles", "200000000", "--", word});
        CHECK(ran.output == report(tables::hex(key_of(word)), word));
        CHECK(ran.status == 0);
    }
}

TEST_CASE("the timing attacks fail without the hardware that they measure") {
    const auto [folder, source, setting] = GENERATE(table<std::string, std::string, std::string>({
        {"cache-timing", "cache_timing.c", "dcache.enabled=false"},
        {"branch-timing", "branch_timing.c", "predictor.kind=static"},
    }));
    CHECK(Example{folder, source, "rv32imc"}.pzsim({"run"}, {"--set", setting}).output == report("nothing", "example"));
}

TEST_CASE("the leak check blames the base kernel for what each timing attack uses, and the zone's for nothing") {
    const auto [folder, source, kind, function] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"cache-timing", "cache_timing.c", "address", "pz_aes_base_block"},
        {"branch-timing", "branch_timing.c", "branch", "pz_modexp_fast"},
    }));
    const Finished checked = Example{folder, source, "rv32imc"}.pzsim({"check"}, {"--json", "-"});
    bool is_blamed = false;
    const auto result = nlohmann::json::parse(checked.output);
    for (const nlohmann::json& finding : result.at("findings")) {
        const std::string text = finding.dump();
        is_blamed |= finding["kind"] == kind && text.find(function) != std::string::npos;
        CHECK_THAT(text, !contains("pz_zone_call"));
    }
    CHECK(is_blamed);
}
