#include "support/catch.hpp"
#include "support/tools.hpp"

#include <nlohmann/json.hpp>

#include <set>

using namespace pzsim::test;
using Json = nlohmann::json;

namespace {

class Leaky : public ScratchFolder {
public:
    Leaky() {
        const std::string source = write("my leak.c", R"(#include <pzsim/firmware.h>
volatile unsigned char key[3] = {1, 2, 3}, other = 4, table[256];
__attribute__((noipa)) int look_up(int index) {
    return table[index];
}
int main(int count, char** arguments) {
    int sum = other;
    for (int n = 0; n < 3; n++) sum += look_up(key[n]);
    table[0] = sum;
    if (count > 1) *(volatile int*)0 = 0;
    return 7;
})");
        REQUIRE(run_pzsim({"cc", source, "-o", path("leak.elf")}).status == 0);
    }

    Finished check(std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"check", path("leak.elf")});
        return run_pzsim(flags);
    }
};

} // namespace

TEST_CASE("a finding has its kind, count, source line, call stack and origin in every format") {
    const Leaky guest;
    const Finished text = guest.check(
        {"--secret", "other", "--secret", "key", "--json", guest.path("out.json"), "--sarif", guest.path("out.sarif")});
    CHECK(text.status == 1);
    CHECK_THAT(text.output, contains("address: ") && contains("3 times") && contains("in look_up") &&
                                contains("my leak.c:4") && contains("my leak.c:8") && contains("secret  key\n") &&
                                contains("1 leak found"));

    const Json findings = Json::parse(read_file(guest.path("out.json")))["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["kind"] == "address");
    CHECK(findings[0]["function"] == "look_up");
    CHECK(findings[0]["line"] == 4);
    CHECK(findings[0]["count"] == 3);
    CHECK(findings[0]["origins"] == Json{"key"});
    CHECK(findings[0]["stack"][1]["function"] == "main");

    const Json result = Json::parse(read_file(guest.path("out.sarif")))["runs"][0]["results"][0];
    const Json place = result["locations"][0]["physicalLocation"];
    CHECK(result["ruleId"] == "address");
    CHECK(place["region"]["startLine"] == 4);
    CHECK(place["artifactLocation"]["uri"].get<std::string>().ends_with("/my%20leak.c"));

    CHECK(Json::parse(guest.check({"--secret", "key", "--json", "-"}).output)["findings"] == findings);
    CHECK(Json::parse(guest.check({"--secret", "key", "--sarif", "-"}).output)["version"] == "2.1.0");
}

TEST_CASE("check passes only if a secret was read, nothing leaked and the guest came to its end") {
    const Leaky guest;
    CHECK(guest.check({"--secret", "other"}).status == 0);
    CHECK(guest.check({"--secret", "other", "--", "crash"}).status == 126);
    CHECK(guest.check({"--secret", "other", "--max-cycles", "10"}).status == 124);
    CHECK(guest.check({"--secret", "key", "--", "crash"}).status == 1);

    const auto refusal = [&](const std::vector<std::string>& flags) {
        const Finished finished = guest.check(flags);
        CHECK(finished.status == 125);
        return finished.errors;
    };
    CHECK_THAT(refusal({}), contains("no secret was read"));
    CHECK_THAT(refusal({"--secret", "kye"}), contains("did you mean 'key'"));
    CHECK_THAT(refusal({"--secret", "pz_zone_stack_top"}), contains("has no size"));
    CHECK_THAT(refusal({"--secret", "key", "--public", "key"}), contains("both --secret and --public"));
    CHECK_THAT(refusal({"--secret", "key", "--allow", guest.path("none")}), contains("No such file"));
    CHECK_THAT(refusal({"--secret", "key", "--allow", guest.write("bad", "\nadress look_up\n")}), contains("bad:2: "));
}

TEST_CASE("an allow list accepts findings by function or by line, however it was saved") {
    const Leaky guest;
    const auto check = [&](const std::string& list) {
        return guest.check({"--secret", "key", "--allow", guest.write("allow", list)});
    };
    for (const char* list : {"address look_up", "address my leak.c:4\n", "# why\raddress look_up\r",
                             "\xef\xbb\xbf# why\r\n\r\n  Address\tlook_up  # and why\r\n"}) {
        CAPTURE(list);
        const Finished finished = check(list);
        CHECK(finished.status == 0);
        CHECK(finished.output == "no leaks found, besides 1 allowed\n");
    }
    for (const char* list : {"branch look_up", "address main", "address my leak.c:5", "address leak.c:4"}) {
        CAPTURE(list);
        const Finished finished = check(list);
        CHECK(finished.status == 1);
        CHECK_THAT(finished.errors, contains("allow:1 allows nothing"));
    }
    CHECK(check("").status == 1);
}

TEST_CASE("a secret operand is a latency finding only on a machine where the time depends on it") {
    const ScratchFolder folder;
    const std::string source = folder.write("timed.c", R"(#include <pzsim/firmware.h>
volatile unsigned key = 5, product;
PZ_LOCAL volatile unsigned words[2], word;
int main(void) {
    product = product * key * key;
    word = *(volatile unsigned*)((volatile char*)words + (key & 3));
})");
    REQUIRE(run_pzsim({"cc", source, "-o", folder.path("timed.elf")}).status == 0);
    const auto lines_found = [&](const std::string& setting) {
        const Finished finished =
            run_pzsim({"check", folder.path("timed.elf"), "--secret", "key", "--json", "-", "--set", setting});
        const Json document = Json::parse(finished.output);
        std::set<int> lines;
        for (const Json& finding : document["findings"]) {
            CHECK(finding["kind"] == "latency");
            lines.insert(finding["line"].get<int>());
        }
        return lines;
    };
    CHECK(lines_found("zone.enabled=true").empty());
    CHECK(lines_found("timing.multiply.operand_cycles=significant_bytes") == std::set{5});
    CHECK(lines_found("data_port.misaligned=split") == std::set{6});
}

TEST_CASE("a call stack leads out of pz_zone_call") {
    const ScratchFolder folder;
    const std::string source = folder.write("nested.c", R"(#include <pzsim/firmware.h>
volatile unsigned char key = 5, table[256];
static void inside(void* unused) { table[key] = 1; }
int main(void) { pz_zone_call(inside, 0); return 0; })");
    REQUIRE(run_pzsim({"cc", source, "-o", folder.path("nested.elf")}).status == 0);
    const Finished finished = run_pzsim({"check", folder.path("nested.elf"), "--secret", "key", "--json", "-"});
    const Json stack = Json::parse(finished.output)["findings"][0]["stack"];
    CHECK(stack[0]["function"] == "inside");
    CHECK(stack[1]["function"] == "pz_zone_call");
    CHECK(stack[2]["function"] == "main");
}
