#include "cli/guests.hpp"

#include <nlohmann/json.hpp>

using namespace pzsim::test;

namespace {

// `work` is that many instructions of four bytes and a return, which takes three cycles. The program prints a word.
Guest version(int instructions, const std::string& word = "one", int status = 0) {
    return Guest::assembly(".option norvc\njal work; jal work; li a0, 1; la a1, text; li a2, 6; li a7, 64; ecall\n"
                           "li a0, " +
                           std::to_string(status) + exit_with_a0 + "unused: ret\nwork:\n.rept " +
                           std::to_string(instructions) + "\nnop\n.endr\nret\n.size work, . - work\n" +
                           "text: .ascii \"-\\n" + word + "\\n\"");
}

} // namespace

TEST_CASE("compare sets cycles, sizes and speed-up side by side in every format") {
    const Guest slow = version(38), fast = version(8);
    const std::string odd_name = fast.write("a_b&c|.elf", read_file(fast.elf()));
    const auto compare = [&](const std::string& flag, const std::string& value) {
        const Finished finished = run_pzsim({"compare", slow.elf(), odd_name, "--measure", "work", flag, value});
        CHECK(finished.status == 0);
        return finished.output;
    };
    // A call costs its instructions and the cycle lost behind the jal.
    const auto json = nlohmann::json::parse(compare("--json", "-"));
    CHECK(json["rows"][0]["cycles"] == 2 * 40);
    CHECK(json["rows"][1]["cycles"] == 2 * 10);
    CHECK(json["rows"][1]["calls"] == 2);
    CHECK(json["rows"][1]["function_bytes"] == 4 * 9);
    CHECK(json["rows"][1]["speed_up"] == 4);
    CHECK(json["runs"][0]["program_bytes"].get<int>() - json["runs"][1]["program_bytes"].get<int>() == 4 * 30);
    CHECK_THAT(compare("--format", "text"), contains("4.00  same"));
    CHECK_THAT(compare("--format", "csv"), contains("a_b&c|.elf\",\"zone\",2,20,18,36,"));
    CHECK_THAT(compare("--format", "markdown"), contains("a\\_b\\&c\\|.elf | 2 | 20 | 18 | 36 |"));
    CHECK_THAT(compare("--format", "LaTeX"), contains("a\\_b\\&c|.elf & 2 & 20 & 18 & 36 &"));
    CHECK_THAT(run_pzsim({"compare", slow.elf(), fast.elf()}).output, contains("The whole program"));
}

TEST_CASE("compare fails if the programs differ, or one does not finish") {
    const Guest first = version(8);
    const auto against = [&](const Guest& other, int status, const std::string& phrase) {
        const Finished finished = run_pzsim({"compare", first.elf(), other.elf(), "--max-cycles", "200"});
        CHECK(finished.status == status);
        CHECK_THAT(finished.errors, contains(other.elf()) && contains(phrase));
    };
    against(version(8, "two"), 1, "line 2");
    against(version(8, "one", 3), 1, "status is 3, not 0");
    against(version(300), 124, "--max-cycles");
    against(Guest::assembly("lw a0, 0(zero)"), 126, "faulted");

    check_refused({"compare", first.elf()}, {"at least two"});
    check_refused({"compare", first.elf(), first.elf(), "--measure", "worc"}, {"did you mean 'work'"});
    check_refused({"compare", first.elf(), first.elf(), "--measure", "unused"}, {"never calls unused"});
}
