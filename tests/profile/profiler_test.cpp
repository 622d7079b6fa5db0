// The expected cycles are those of docs/machines.md, or those that Machine::measure() finds through probes.
#include "profile/guests.hpp"

#include <pzsim/profile.hpp>

#include <algorithm>

using namespace pzsim;
using namespace pzsim::test;

namespace {

using Amounts = std::map<std::string, uint64_t>;

Profile profile_of(const std::string& elf, const std::string& preset = "zone", Engine engine = default_engine(),
                   const std::vector<std::string>& settings = {}) {
    Machine machine{MachineConfig::open(preset, settings), engine};
    machine.load(Firmware::open(elf));
    Profiler profiler{machine};
    const Stop stop = profiler.run(50'000'000);
    REQUIRE(stop.reason == StopReason::Exit);
    REQUIRE(stop.status == 0);
    CHECK(stop.cycles == machine.cycles());
    Profile profile = profiler.profile();
    CHECK(profile.counters == machine.counters());
    return profile;
}

const Profile::Function& function(const Profile& profile, const std::string& name) {
    const auto found = std::ranges::find(profile.functions, name, &Profile::Function::name);
    if (found == profile.functions.end()) FAIL("the profile has no function " << name);
    return *found;
}

const Counters& instruction(const Profile& profile, const std::string& start) {
    const auto found =
        std::ranges::find_if(profile.instructions, [&](auto& one) { return one.text.starts_with(start); });
    if (found == profile.instructions.end()) FAIL("the profile has no instruction " << start);
    return found->self;
}

// Such as "main/work/leaf", for each box of the function in the flame graph.
std::vector<std::string> chains_to(const Profile& profile, const std::string& name) {
    std::vector<std::string> all, chains;
    for (const Profile::Frame& frame : profile.frames) {
        all.push_back((frame.parent ? all[*frame.parent] + "/" : "") + profile.functions[frame.function].name);
        if (profile.functions[frame.function].name == name) chains.push_back(all.back());
    }
    return chains;
}

} // namespace

TEST_CASE("a stall goes to the instruction that waits for a result, and to the branch that turns fetch") {
    const Profile profile = profile_of(summing(1000).elf(), "zone", GENERATE(Engine::Reference, default_engine()));
    CHECK(instruction(profile, "lw") == Counters{1001, 1000, {{"jump", 1}}});
    CHECK(instruction(profile, "add t1") == Counters{2000, 1000, {{"load_use", 1000}}});
    CHECK(instruction(profile, "bne") == Counters{2998, 1000, {{"branch", 1998}}});
    CHECK(function(profile, "sum").total.cycles == 1 + 7 * 1000 - 2 + 1);
    CHECK(function(profile, "sum").operations ==
          Amounts{{"alu", 2000}, {"branch", 1000}, {"indirect_jump", 1}, {"load", 1000}});
}

TEST_CASE("a load that holds a later stage pays for it, although others have executed since") {
    const Guest guest = Guest::assembly(
        ".option norvc; la a1, word; li a2, 500; 1: lw t0, 0(a1); nop; nop; nop; nop; nop; addi a2, a2, -1;"
        "bnez a2, 1b; li a0, 0" +
        exit_with_a0 + ".data\nword: .word 1");
    // This machine does not cache the data there.
    const Profile profile = profile_of(guest.elf(), "vexriscv", GENERATE(Engine::Reference, default_engine()));
    CHECK(instruction(profile, "lw").stalls.at("wait_state") == profile.counters.stalls.at("wait_state"));
}

TEST_CASE("the hottest loop comes with turns as the pipeline saw them") {
    const Profile profile = profile_of(summing(1000).elf());
    const Profile::Loop& loop = profile.hottest_loop.value();
    CHECK(loop.first == function(profile, "sum").address);
    CHECK(loop.turns == 1000);
    std::vector<uint64_t> starts;
    for (const Profile::Loop::Row& row : loop.rows) {
        if (row.passage.pc == loop.first) starts.push_back(row.passage.first_cycle());
        if (row.text.starts_with("add t1")) CHECK(row.stalls.at(0).cause == "load_use");
    }
    REQUIRE(starts.size() > 1);
    CHECK(starts[1] - starts[0] == 7);
}

TEST_CASE("totals are right across tail calls, recursion, switches and longjmp, on every core") {
    const std::string preset = GENERATE("zone", "zone-xtensa", "sir10us", "or1200");
    const std::string optimise = GENERATE("-O2", "-Os");
    CAPTURE(preset, optimise);
    const ScratchFolder folder;
    const std::string elf = build(folder, "tests/profile/calls.c", {"--machine", preset, optimise});
    const Profile profile = profile_of(elf, preset);

    Machine measured{MachineConfig::open(preset)};
    measured.load(Firmware::open(elf));
    for (const char* name : {"work", "leaf", "tail_caller", "pointer_tail_caller", "recurse", "ping", "pong", "choose",
                             "catcher", "after_catch"})
        measured.measure(name);
    measured.run();
    CHECK(measured.counters() == profile.counters);
    for (const auto& [name, region] : measured.regions()) {
        CAPTURE(name);
        CHECK(function(profile, name).total.cycles == region.cycles);
        CHECK(function(profile, name).total.instructions == region.instructions);
    }
    for (const auto& [name, calls] :
         Amounts{{"recurse", 4}, {"ping", 3}, {"pong", 2}, {"tail_caller", 5}, {"throw_from", 3}})
        CHECK(function(profile, name).calls == 300 * calls);
    CHECK(chains_to(profile, "after_catch") ==
          std::vector<std::string>{"_start/pz_start/main/work/catcher/after_catch"});
    CHECK(function(profile, "leaf").file.ends_with("calls.c"));
    CHECK(profile_as_callgrind(profile) == profile_as_callgrind(profile_of(elf, preset, Engine::Reference)));
}

TEST_CASE("trap handlers stand apart from the code that they interrupt, on every core") {
    const std::string preset = GENERATE("zone", "zone-xtensa", "sir10us", "vexriscv");
    CAPTURE(preset);
    const ScratchFolder folder;
    const Profile calm = profile_of(build(folder, "tests/profile/calls.c", {"--machine", preset}), preset);
    const std::string elf = build(folder, "tests/profile/calls.c", {"--machine", preset, "-DTICKING"});
    const Profile profile = profile_of(elf, preset);

    CHECK(function(profile, "on_tick").calls > 300 + 50);
    for (const std::string& chain : chains_to(profile, "on_tick")) CHECK_THAT(chain, !contains("main"));
    for (const char* name : {"leaf", "tail_caller", "recurse", "ping", "pong", "catcher"}) {
        CAPTURE(name);
        CHECK(function(profile, name).total.instructions == function(calm, name).total.instructions);
        CHECK(function(profile, name).calls == function(calm, name).calls);
        CHECK(chains_to(profile, name) == chains_to(calm, name));
    }
    CHECK(profile_as_callgrind(profile) == profile_as_callgrind(profile_of(elf, preset, Engine::Reference)));
}

TEST_CASE("tasks that a timer switches keep their own stacks") {
    const ScratchFolder folder;
    const Profile profile = profile_of(build(folder, "examples/two-tasks/two_tasks.c", {"-DSLICE_CYCLES=7000"}));
    CHECK(chains_to(profile, "job") == std::vector<std::string>{"task_main/pz_zone_call/job"});
    CHECK(function(profile, "task_main").calls == 2);
    CHECK(function(profile, "job").calls == 100);
}

TEST_CASE("coroutines keep their own stacks") {
    const Guest guest = Guest::assembly(R"(
        li sp, 0x80100000; li s1, 0x80200000; la s2, other; li s3, 500
    1:  jal first; addi s3, s3, -1; bnez s3, 1b
        li a0, 0; li a7, 93; ecall
    other:  jal second; j other
    first:  addi sp, sp, -16; sw ra, 0(sp); jal swap; lw ra, 0(sp); addi sp, sp, 16; ret
    second: addi sp, sp, -16; sw ra, 0(sp); jal swap; nop; lw ra, 0(sp); addi sp, sp, 16; ret
    swap:   mv t0, sp; mv sp, s1; mv s1, t0; mv t0, ra; mv ra, s2; mv s2, t0; ret)");
    const Profile profile = profile_of(guest.elf());
    CHECK(chains_to(profile, "swap") == std::vector<std::string>{"_start/first/swap", "other/second/swap"});
    CHECK(function(profile, "first").total.instructions == 500 * (6 + 7));
}

TEST_CASE("recursion of any depth, and calls that never return, take little room") {
    const Guest guest = Guest::assembly(R"(
        li sp, 0x84000000; li a0, 100000; jal down; li a0, 1200000
    1:  jal 2f; nop
    2:  addi a0, a0, -1; bnez a0, 1b
        li a7, 93; ecall
    down: addi sp, sp, -16; sw ra, 0(sp); addi a0, a0, -1; beqz a0, 3f; jal down
    3:  lw ra, 0(sp); addi sp, sp, 16; ret)");
    const Profile profile = profile_of(guest.elf());
    CHECK(function(profile, "down").calls == 100'000);
    CHECK(function(profile, "down").total.instructions == 8 * 100'000 - 1);
    CHECK(profile.frames.size() == 4); // _start, down, the code at 2, and _start again
}

TEST_CASE("a stripped file's functions begin where calls lead") {
    const Guest guest = summing(10);
    run_tool({"riscv64-unknown-elf-strip", guest.elf()});
    const Profile profile = profile_of(guest.elf());
    REQUIRE(profile.functions.size() == 2);
    CHECK(profile.functions[0].name.starts_with("0x8000"));
    CHECK(profile.functions[0].self.instructions == 41);
}

TEST_CASE("a profiler counts from when it is made, however the machine is run") {
    const Guest guest = summing(100'000);
    Machine machine{MachineConfig::open("zone")};
    CHECK_THROWS_WITH(Profiler{machine}, contains("load the firmware first"));
    machine.load(Firmware::open(guest.elf()));
    machine.run(100'000);
    {
        const Profiler profiler{machine};
        CHECK_THROWS_WITH(Profiler{machine}, contains("has a Profiler already"));
        for (int n = 0; n < 100; ++n) machine.run_quantum(1000);
        CHECK(profiler.profile().counters.cycles == machine.cycles() - 100'000);

        const uint64_t before = function(profiler.profile(), "sum").self.instructions;
        machine.reset();
        machine.run();
        CHECK(function(profiler.profile(), "sum").self.instructions == before + 400'001);
    }
    machine.reset();
    CHECK(machine.run().reason == StopReason::Exit);
}

TEST_CASE("a unit's use is its share of the cycles") {
    const ScratchFolder folder;
    const Profile profile = profile_of(build(folder, "examples/zone-routine/power.c"), "zone", default_engine(),
                                       {"zone.multiplier.latency=20", "zone.multiplier.overlap=false"});
    const auto unit = std::ranges::find(profile.units, "zone_multiplier", &Profile::Unit::name);
    REQUIRE(unit != profile.units.end());
    CHECK(unit->operations == 2 * 128 * 2);
    CHECK(unit->use == 20.0 * 512 / double(profile.counters.cycles));
}
