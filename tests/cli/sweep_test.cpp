#include "cli/guests.hpp"

#include <nlohmann/json.hpp>

using namespace pzsim::test;

namespace {

// Three divisions in a function of that name, and a load from the scratchpad.
Guest divisions(const std::string& name = "work") {
    return Guest::assembly("jal 1f; li t0, 0x30000000; lw t0, 2000(t0); li a0, 0" + exit_with_a0 + "1:\n\"" + name +
                           "\": div a1, a1, a1; div a2, a2, a2; div a3, a3, a3; ret");
}

nlohmann::json json_of(std::vector<std::string> arguments, int status = 0) {
    arguments.insert(arguments.end(), {"--json", "-"});
    const Finished finished = run_pzsim(arguments);
    CHECK(finished.status == status);
    return nlohmann::json::parse(finished.output);
}

} // namespace

TEST_CASE("a sweep has a row for each combination, with the cycles of a run on that machine") {
    const Guest guest = divisions();
    const std::vector<std::string> sweep{"sweep",  guest.elf(),        "--vary", " Timing.Divide.Cycles = 2, 0x10 ,34",
                                         "--vary", "machine=zone,virt"};
    const auto rows = json_of({"sweep", guest.elf(), "--vary", sweep[3], "--vary", "ram.wait_states=0,2"})["rows"];
    REQUIRE(rows.size() == 6);
    CHECK(rows[3]["settings"] == nlohmann::json{{"timing.divide.cycles", 16}, {"ram.wait_states", 2}});
    const auto run = json_of({"run", guest.elf(), "--set", "timing.divide.cycles=16", "--set", "ram.wait_states=2"});
    CHECK(rows[3]["measured"] == run["cycles"]);
    CHECK(rows[3]["stalls"] == run["stalls"]);
    CHECK(rows[4]["measured"].get<int>() - rows[0]["measured"].get<int>() == 3 * 32);

    const auto with_jobs = [&](const std::string& jobs) {
        std::vector<std::string> arguments = sweep;
        arguments.insert(arguments.end(), {"--jobs", jobs});
        return run_pzsim(arguments).output;
    };
    CHECK_THAT(with_jobs("4"), contains("34                    virt"));
    CHECK(with_jobs("4") == with_jobs("1"));
}

TEST_CASE("a sweep measures functions, and keeps their names text") {
    for (const std::string name : {"<script>", "=1+1"}) {
        const Guest guest = divisions(name);
        const Finished finished = run_pzsim({"sweep", guest.elf(), "--vary", "timing.divide.cycles=21,10", "--measure",
                                             name, "--format", "CSV", "--html", guest.path("page.html")});
        // The divisions, the return, and the cycle lost behind the call.
        const std::string field = name == "=1+1" ? "'=1+1" : name;
        CHECK_THAT(finished.output, contains("\n\"21\",\"" + field + "\",\"zone\",65,\"cycles\",1.0000,4,0,\"\"\n"));
        CHECK_THAT(finished.output, contains("\n\"10\",\"" + field + "\",\"zone\",32,\"cycles\",2.0312,4,0,\"\"\n"));
        CHECK_THAT(read_file(guest.path("page.html")), contains("timing.divide.cycles=10: 32") && !contains("<script"));
    }
}

TEST_CASE("a sweep of a cell gives the figures of the tables") {
    const std::string cell = "zone/5/fp-mul/256";
    const auto rows =
        json_of({"sweep", "--cell", cell, "--machine", "zone", "--vary", "zone.multiplier.latency=5,6"})["rows"];
    REQUIRE(rows.size() == 2);
    CHECK(rows[0]["measured"] ==
          json_of({"tables", cell, "--machine", "zone", "--set", "zone.multiplier.latency=5"})["cells"][0]["measured"]);
    // Montgomery's method takes 2n^2 + n products for n limbs.
    CHECK(rows[1]["measured"].get<int>() - rows[0]["measured"].get<int>() == 10);
}

TEST_CASE("a run that fails marks its row, and gives the sweep its status") {
    const Guest guest = divisions();
    const auto rows = json_of({"sweep", guest.elf(), "--vary", "zone.scratchpad.size=1KiB,2KiB"}, 126)["rows"];
    CHECK(rows[0]["measured"].is_null());
    CHECK_THAT(rows[0]["problem"], contains("faulted"));
    CHECK(rows[1]["speed_up"] == 1);
    CHECK(run_pzsim({"sweep", guest.elf(), "--vary", "timing.divide.cycles=1,99", "--max-cycles", "99"}).status == 124);
    const Guest timed = Guest::assembly("div a0, a0, a0; csrr a0, mcycle" + exit_with_a0);
    const Finished differs = run_pzsim({"sweep", timed.elf(), "--vary", "timing.divide.cycles=1,2"});
    CHECK(differs.status == 1);
    CHECK_THAT(differs.errors, contains("timing.divide.cycles=2: its exit status is"));
}

TEST_CASE("a sweep refuses bad settings before it runs") {
    const Guest guest = divisions();
    const auto refused = [&](std::vector<std::string> arguments, const std::string& phrase) {
        arguments.insert(arguments.begin(), {"sweep", guest.elf()});
        check_refused(arguments, {phrase});
    };
    refused({}, "--vary is required");
    refused({"--vary", "icache.ways"}, "give a setting and its values");
    refused({"--vary", "icache.ways=1,,2"}, "give a setting and its values");
    refused({"--vary", "ram.wait_states=1 2"}, "with commas");
    refused({"--vary", "icache.way=1"}, "--vary icache.way=1: there is no setting");
    refused({"--vary", "ram.wait_states=0,many"}, "--vary ram.wait_states=many");
    refused({"--vary", "ram.wait_states=0", "--vary", "ram.wait_states=1"}, "twice");
    refused({"--vary", "ram.wait_states=0", "--cell", "zone/5"}, "either firmware or --cell");
    refused({"--vary", "ram.wait_states=0", "--measure", "wrok"}, "did you mean 'work'");
    refused({"--vary", "ram.wait_states=0", "--html", guest.elf()}, "would replace the firmware");
    refused({"--vary", "ram.wait_states=0", "--json", "-", "--html", "-"}, "give each its own file");
    check_refused({"sweep", "--vary", "ram.wait_states=0", "--cell", "none"}, {"no cell's id starts with"});
    const Finished full = run_pzsim({"sweep", guest.elf(), "--vary", "ram.wait_states=0", "--html", "/dev/full"});
    CHECK(full.status == 125);
    CHECK_THAT(full.errors, contains("No space left"));
}
