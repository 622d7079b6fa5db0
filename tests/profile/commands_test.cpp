#include "profile/guests.hpp"

#include <nlohmann/json.hpp>

#include <regex>
#include <sstream>

using namespace pzsim::test;
using nlohmann::json;

namespace {

// Figures move with the compiler, and columns with the figures.
std::string without_figures(const std::string& text) {
    return std::regex_replace(text, std::regex{"0x[0-9a-f]+|[0-9,.%+ ]+"}, "");
}

} // namespace

TEST_CASE("a profile's JSON is that of the run and more, and each list adds up to it") {
    const std::string machine = GENERATE("zone", "vexriscv", "ibex");
    const ScratchFolder folder;
    const std::string elf = build(folder, "tests/profile/calls.c", {"--machine", machine});
    const json run = json::parse(run_pzsim({"run", elf, "--machine", machine, "--json", "-"}).output);
    const json profile = json::parse(
        run_pzsim({"profile", elf, "--machine", machine, "--json", "-", "--html", folder.path("page.html")}).output);
    for (const auto& [key, value] : run.items()) CHECK(profile.at(key) == value);

    for (const std::string list : {"functions", "lines", "code"}) {
        std::map<std::string, uint64_t> sums;
        for (const json& entry : profile[list]) {
            const json& counts = list == "functions" ? entry["self"] : entry;
            for (const char* group : {"stalls", "events"})
                for (const auto& [name, count] : counts[group].items()) sums[name] += count.get<uint64_t>();
            sums["cycles"] += counts["cycles"].get<uint64_t>();
        }
        CAPTURE(machine, list);
        CHECK(sums["cycles"] == run["cycles"]);
        for (const char* group : {"stalls", "events"})
            for (const auto& [name, count] : run[group].items()) CHECK(sums[name] == count);
    }
}

TEST_CASE("callgrind_annotate reads the profile, and finds the same totals") {
    const ScratchFolder folder;
    const std::string file = folder.path("callgrind.out");
    const json profile =
        json::parse(run_pzsim({"profile", build(folder, "tests/profile/calls.c"), "-o", file, "--json", "-"}).output);
    for (const std::string kind : {"self", "total"}) {
        const Finished annotated =
            run_program({"env", "-C", folder.path(""), "callgrind_annotate", "--threshold=100", "--show=Cycles",
                         "--show-percs=no", kind == "self" ? "--inclusive=no" : "--inclusive=yes", file});
        CHECK(annotated.errors.empty());
        const std::string text = std::regex_replace(annotated.output, std::regex{","}, "");
        CHECK_THAT(text, contains(profile["cycles"].dump() + "  PROGRAM TOTALS"));
        CHECK_THAT(text, contains("KEEP void leaf"));
        for (const json& function : profile["functions"]) {
            const std::string file_name = function["file"];
            CHECK_THAT(text, contains(function[kind]["cycles"].dump() + "  " + (file_name.empty() ? "???" : file_name) +
                                      ":" + function["name"].get<std::string>() + "\n"));
        }
    }
}

TEST_CASE("the profile has stdout to itself, and the status is the guest's") {
    const Finished finished = run_pzsim({"profile", hello().elf(), "--format", "Callgrind"});
    CHECK(finished.status == 7);
    CHECK(finished.output.starts_with("# callgrind format\n"));
    CHECK_THAT(finished.errors, contains("hello\n"));
}

TEST_CASE("a run that is cut short still has its profile") {
    const Finished limited = run_pzsim({"profile", summing(1000).elf(), "--max-cycles", "2000", "--top", "1"});
    CHECK(limited.status == 124);
    CHECK_THAT(limited.output, contains("2,000 cycles") && contains("sum") && contains("and 1 more"));
    const Finished faulted = run_pzsim({"profile", Guest::assembly("jr zero").elf(), "--format", "html"});
    CHECK(faulted.status == 126);
    CHECK_THAT(faulted.output, contains("(no code)"));
    CHECK(run_pzsim({"profile", hello().elf(), "--max-cycles", "0", "--format", "html"}).status == 124);
}

TEST_CASE("outputs that clash or can't be written are refused") {
    const Guest guest = summing(10);
    const std::string file = guest.path("out");
    check_refused({"profile", guest.elf(), "-o", file, "--json", guest.path("./out")}, {"-o and --json both name"});
    check_refused({"profile", guest.elf(), "--format", "html", "--json", "-"}, {"both name stdout"});
    check_refused({"profile", guest.elf(), "-o", guest.elf()}, {"would replace the firmware"});
    check_refused({"profile", guest.elf(), "-o", "/dev/full"}, {"/dev/full"});
    check_refused({"profile", guest.elf(), "--format", "pdf"}, {"callgrind"});
}

TEST_CASE("a baseline fails on more cycles than its tolerance, and names the functions that grew") {
    const Guest old = summing(1000), slower = summing(1020);
    const std::string baseline = old.path("old.json");
    REQUIRE(run_pzsim({"profile", old.elf(), "--measure", "sum", "--json", baseline}).status == 0);
    const std::string command = GENERATE("run", "profile");

    CHECK(run_pzsim({command, old.elf(), "--baseline", baseline}).status == 0);
    CHECK(run_pzsim({command, summing(900).elf(), "--baseline", baseline}).status == 0);
    // `sum` takes 7 cycles a turn, so it grows by just 2%.
    CHECK(run_pzsim({command, slower.elf(), "--baseline", baseline, "--tolerance", " 2 % "}).status == 0);
    const Finished worse =
        run_pzsim({command, slower.elf(), "--baseline", baseline, "--tolerance", "1.999", "--json", "-"});
    CHECK(worse.status == 123);
    CHECK_THAT(worse.errors, contains("cycles of sum") && contains("Functions that grew") && contains("+140"));
    CHECK(json::parse(worse.output)["baseline"]["grown_functions"] ==
          json::parse(R"([{"name": "sum", "before": 7000, "now": 7140}])"));
    CHECK(run_pzsim({command, slower.elf(), "--baseline", baseline, "--max-cycles", "100"}).status == 124);
}

TEST_CASE("a baseline fails on a deeper stack") {
    const auto with_frame = [](const std::string& bytes) {
        return Guest::assembly("li sp, 0x80100000; nop; addi sp, sp, -" + bytes + "; sw ra, 0(sp); li a0, 0" +
                               exit_with_a0);
    };
    const Guest old = with_frame("64");
    REQUIRE(run_pzsim({"run", old.elf(), "--json", old.path("old.json")}).status == 0);
    const Finished worse =
        run_pzsim({"run", with_frame("80").elf(), "--baseline", old.path("old.json"), "--tolerance", "10%"});
    CHECK(worse.status == 123);
    CHECK_THAT(worse.errors, contains("peak stack") && contains("+25.00%") && contains("record the baseline with"));
}

TEST_CASE("a baseline or a tolerance of no use is refused before the run") {
    const Guest guest = hello();
    for (const std::string& text :
         std::vector<std::string>{"cycles", "[]", "{}", R"({"cycles": -1})", R"({"cycles": "1"})",
                                  R"({"cycles": 1, "functions": [3]})", std::string(100'000, '[')})
        check_refused({"run", guest.elf(), "--baseline", guest.write("bad.json", text)}, {"not the JSON of a run"});
    const std::string good = guest.write("good.json", R"({"cycles": 100})");
    for (const char* tolerance : {"-1", "nan", "2 cycles", "%"})
        check_refused({"run", guest.elf(), "--baseline", good, "--tolerance", tolerance}, {"give a percentage"});
    check_refused({"run", guest.elf(), "--tolerance", "1"}, {"--baseline"});
    check_refused({"run", guest.elf(), "--baseline", guest.path("missing.json")}, {"missing.json"});
    check_refused({"run", guest.elf(), "--baseline", good, "--json", good}, {"would replace the baseline"});
    run_pzsim({"run", guest.elf(), "--json", good});
    check_refused({"run", guest.elf(), "--baseline", good}, {"that run failed"});
}

TEST_CASE("the tutorial's commands end and print as it says, and its code is the example's") {
    const ScratchFolder folder;
    const std::string example = source_path("examples/zone-routine/");
    std::string sources;
    for (const char* name : {"plain.c", "power.c"}) sources += read_file(folder.write(name, read_file(example + name)));

    std::istringstream page{read_file(source_path("docs/tutorial.md"))};
    std::string block, printed;
    unsigned commands = 0;
    for (std::string line; std::getline(page, line);) {
        CAPTURE(line);
        if (line.starts_with("```")) {
            block = line.substr(3);
            if (block == "sh") printed.clear();
        } else if (block == "sh" && line.starts_with("pzsim ")) {
            std::vector<std::string> command{"env", "-C", folder.path(""), PZSIM_PROGRAM};
            std::istringstream words{line.substr(6)};
            for (std::string word; words >> word && word != "#";) command.push_back(word);
            const size_t status = line.find("# status ");
            const Finished finished = run_program(command);
            REQUIRE(finished.status == (status == line.npos ? 0 : std::stoi(line.substr(status + 9))));
            printed += finished.errors + finished.output;
            ++commands;
        } else if (block == "text") {
            CHECK_THAT(without_figures(printed), contains(without_figures(line)));
        } else if (block == "c") {
            CHECK_THAT(sources, contains(line));
        }
    }
    CHECK(commands >= 10);
    // 3^5, and 3^0xfedcba98765432100123456789abcdef modulo 2^127 - 1.
    CHECK(run_pzsim({"run", folder.path("plain.elf")}).output ==
          "000000000000000000000000000000f3\n7705a55515bf699e58d9106b3ae6c383\n");
}
