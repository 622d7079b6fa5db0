// The four ways to guard the zone, as docs/context-switches.md describes them.
#include "program.hpp"
#include "support/text.hpp"
#include "tables/bundled_code.hpp"
#include "tables/oracles/openssl.hpp"

#include <pzsim/leak_check.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

using namespace pzsim;
using namespace pzsim::test;

namespace {

// The steps are those of script.c.
class Script : public Program {
public:
    Script(const std::string& preset, const Words& settings) : Program(preset, settings, {"tests/guarding/script.c"}) {}

    // What it printed, and then why it faulted. Both engines must agree, also when they are stopped all the time.
    std::string run(const std::string& steps) const {
        const auto [text, counters] = outcome(steps, Engine::Reference, 10'000'000);
        for (const uint64_t slice : {10'000'000, 997}) {
            const auto [other_text, other_counters] = outcome(steps, default_engine(), slice);
            CHECK(other_text == text);
            CHECK((other_counters == counters));
        }
        return text;
    }

    // The cycles that the steps wait for the scratchpad's port.
    uint64_t port_cycles(const std::string& steps) const {
        return outcome(steps, default_engine(), 10'000'000).second.stalls.at("memory_port");
    }

    size_t leaks(const std::string& steps) const {
        std::string text;
        Machine machine = start(steps, default_engine(), text);
        const LeakCheck check{machine};
        REQUIRE(machine.run(10'000'000).reason == StopReason::Exit);
        return check.findings().size();
    }

private:
    Machine start(const std::string& steps, Engine engine, std::string& text) const {
        std::istringstream words{"script " + steps};
        Machine machine{config, engine};
        machine.set_console({.output = [&](std::string_view more) { text += more; },
                             .arguments = {std::istream_iterator<std::string>{words}, {}}});
        machine.load(Firmware::open(elf()));
        return machine;
    }

    std::pair<std::string, Counters> outcome(const std::string& steps, Engine engine, uint64_t slice) const {
        std::string text;
        Machine machine = start(steps, engine, text);
        Stop stop{StopReason::CycleLimit};
        for (uint64_t cycles = 0; stop.reason == StopReason::CycleLimit && cycles < 10'000'000; cycles += slice) {
            if (machine.counters().cycles != cycles) FAIL("a run passed its limit of " << cycles << " cycles");
            stop = machine.run(slice);
        }
        REQUIRE(stop.reason != StopReason::CycleLimit);
        return {text + stop.message, machine.counters()};
    }
};

// The bits that `fill 1` sets: one in each of 14 * 4 words, one in sbox_in, and three flags.
constexpr auto filled = "60 ";

} // namespace

TEST_CASE("by default, a task finds what the last one left, and a switch waits for nothing") {
    const Script script{GENERATE(both_cores()), {}};
    CHECK(script.run("store 64 fill 1 task 1 load 64 owner 2 read 0") == std::string{"7 "} + filled);
    CHECK(script.port_cycles("task 1 owner 1 task 0") == 0);
}

TEST_CASE("erase: a change of task clears the scratchpad and every register") {
    const Script script{GENERATE(both_cores()), {"zone.guard=erase"}};
    CHECK(script.run("store 0 store 10236 fill 1 task 1 load 0 load 10236 read 0") == "0 0 0 ");
    CHECK(script.run("store 64 fill 1 task 0 owner 1 load 64 read 0") == std::string{"7 "} + filled);
    CHECK(script.run("call 0 task 1 call 0").empty());
    CHECK(script.leaks("secret 0 spill 0") == 1);
    CHECK(script.leaks("secret 0 task 1 spill 0 wide 0 spill 0") == 0);
}

TEST_CASE("erasing and swapping take the cycles that the port needs") {
    const std::string preset = GENERATE(both_cores());
    const auto [size, port_bits, erase, swap] = GENERATE(table<int, int, uint64_t, uint64_t>({
        // The registers have 14 * 128 + 32 + 3 = 1827 bits, which go out and come in.
        {10240, 32, 2560, 2 * 58},
        {1000, 128, 63, 2 * 15},
    }));
    const auto with = [&, size = size, port_bits = port_bits](const std::string& policy) {
        return Script{preset,
                      {"zone.guard=" + policy, fmt::format("zone.scratchpad.size={}", size),
                       fmt::format("zone.scratchpad.port_bits={}", port_bits)}};
    };
    CHECK(with("erase").port_cycles("task 1 task 0 task 0") == 2 * erase);
    CHECK(with("exclusive").port_cycles("task 1 task 0 owner 1 owner 1") == erase);
    CHECK(with("partition").port_cycles("task 1 task 0 task 1") == 3 * swap);
}

TEST_CASE("partition: each task has its own part of the scratchpad, and its own registers") {
    const Script script{GENERATE(both_cores()), {"zone.guard=Partition", "zone.partitions=4"}};
    CHECK(script.run("store 2560 store 0 task 0 load 0 store 2556 task 1 load 2560 wide 5104") == "7 7 0 ");
    CHECK(script.run("fill 1 task 1 read 0 fill 3 task 3 read 0 task 0 read 0 task 9 task 1 read 0") ==
          fmt::format("0 0 {}117 ", filled));
    CHECK(script.leaks("secret 0 task 1 spill 0") == 0);
    CHECK(script.leaks("secret 0 task 1 task 0 spill 0") == 1);

    const std::string bounds = "zone.guard=partition gives task 1 only 0x30000a00 to 0x300013ff";
    for (const std::string step : {"load 2556", "load 5120", "wide 5108", "wide 2556", "store 0", "store 5120"})
        CHECK_THAT(script.run(fmt::format("{0} task 1 {0}", step)), contains(bounds));
    CHECK_THAT(script.run("task 1 jump 0"), contains("a jump to 0x30000000 in the scratchpad, but " + bounds));
    CHECK_THAT(script.run("task 1 call 0"), contains("pz_zone_call_on"));
    CHECK_THAT(script.run("fill 1 task 4 fill 1"), contains("no partition for task 4"));
}

TEST_CASE("exclusive: only the owner uses the zone, and it is erased when it changes hands") {
    const Script script{GENERATE(both_cores()), {"zone.guard=exclusive"}};
    CHECK(script.run("store 64 fill 1 task 1 task 0 load 64 read 0") == std::string{"7 "} + filled);
    CHECK(script.run("store 64 fill 1 task 1 owner 1 load 64 read 0 call 0") == "0 0 ");

    const std::string cause = "task 1 runs, and zone.guard=exclusive keeps the zone for task 0";
    CHECK_THAT(script.run("load 64 task 1 load 64"),
               contains("a load from 0x30000040 in the scratchpad, but " + cause));
    CHECK_THAT(script.run("store 64 task 1 store 64"), contains("a store to 0x30000040"));
    CHECK_THAT(script.run("spill 0 task 1 spill 0"), contains("cr_store uses the zone's registers, but " + cause));
    CHECK_THAT(script.run("read 0 owner 1 read 0"), contains("keeps the zone for task 1"));
}

TEST_CASE("the host does not read a closed scratchpad for a task") {
    const Script script{GENERATE(both_cores()), {"zone.guard=exclusive"}};
    CHECK(script.run("print 64") == "4 ");
    CHECK_THAT(script.run("task 1 print 64"), contains("0x30000040, which zone.guard closes"));
}

TEST_CASE("privileged: user mode can use neither the scratchpad nor the registers") {
    const Script script{"zone", {"zone.guard=privileged", GENERATE("core.pmp_entries=16", "core.pmp_entries=0")}};
    CHECK(script.run("store 64 fill 1 task 1 load 64 read 0 user 0") == std::string{"7 "} + filled);
    for (const std::string step : {"load 64", "store 64", "wide 64", "read 0", "spill 0"})
        CHECK_THAT(script.run(fmt::format("{0} user 0 {0}", step)),
                   contains("zone.guard=privileged keeps user mode out"));
}

TEST_CASE("user mode can't pose as another task") {
    const Script script{"zone", {GENERATE("zone.guard=none", "zone.guard=exclusive")}};
    CHECK(script.run("store 64 user 0 load 64") == "7 ");
    CHECK_THAT(script.run("task 1 user 0 task 0"), contains("zone_task is illegal in user mode"));
    CHECK_THAT(script.run("task 1 user 0 owner 1"), contains("zone_owner is illegal in user mode"));
}

TEST_CASE("a guard that the machine can't have is refused") {
    CHECK_THROWS_WITH(MachineConfig::open("zone-xtensa", {"zone.guard=privileged"}), contains("no user mode"));
    CHECK_THROWS_WITH(MachineConfig::open("zone", {"zone.guard=privileged", "core.user_mode=false"}),
                      contains("no user mode"));
    CHECK_THROWS_WITH(MachineConfig::open("zone", {"zone.guard=wipe"}), contains("erase"));
    CHECK_THROWS_WITH(MachineConfig::open("zone", {"zone.guard=partition", "zone.scratchpad.size=16"}),
                      contains("lower zone.partitions"));
}

TEST_CASE("the example's tasks get the right answers and leak nothing, under every policy") {
    const std::string preset = GENERATE(both_cores());
    std::string answers;
    for (const std::string word : {"first", "second"}) {
        tables::Bytes key = tables::digest("SHA256", {word.begin(), word.end()});
        key.resize(16);
        tables::Bytes block(16);
        for (int n = 0; n < 50 * 8; ++n) block = tables::cipher_block("AES-128-ECB", key, block, false);
        answers += fmt::format("{:13}{}\n", word, tables::hex(block));
    }
    for (const std::string policy : {"none", "erase", "partition", "exclusive", "privileged"}) {
        if (policy == "privileged" && preset == "zone-xtensa") continue;
        const Program example{preset, {"zone.guard=" + policy}, {"examples/two-tasks/two_tasks.c"}};
        const Finished checked = example.pzsim({"check", example.elf(), "--max-cycles", "50000000"});
        CAPTURE(preset, policy, checked.output, checked.errors);
        CHECK(checked.status == 0);
        const Finished ran = example.pzsim({"run", example.elf(), "--engine", "reference"});
        CHECK(ran.output.starts_with(answers));
        const ScratchFolder folder;
        CHECK(example.pzsim({"run", example.elf(), "--json", folder.path("run.json")}).output == ran.output);
        CHECK_THAT(ran.output, !contains(" 1 switches"));
        CHECK(ran.output.ends_with(" 0 jobs started again\n") == (policy != "erase"));

        // The manual's figures hold for the compiler that it names.
        const std::string manual = read_file(source_path("docs/context-switches.md"));
        const std::string compiler = tables::compiler_and_flags(example.config).first;
        if (manual.find("GCC" + compiler.substr(compiler.find(' '))) == std::string::npos) continue;
        const size_t row = manual.find("| `" + policy + "` |", manual.find("### What each costs"));
        const auto stalls = nlohmann::json::parse(read_file(folder.path("run.json")))["stalls"];
        CHECK_THAT(manual.substr(row, manual.find('\n', row) - row),
                   contains(fmt::format("| {} | {} |", grouped(std::stoull(ran.output.substr(answers.size()))),
                                        grouped(stalls["memory_port"].get<uint64_t>()))));
    }
}
