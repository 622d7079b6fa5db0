// Slices and checkpoints. The oracle is the same program, run without a break.
#include "machine/loaded.hpp"
#include "support/random_program.hpp"

#include <sys/resource.h>

#include <csignal>
#include <random>

namespace pzsim::test {
namespace {

using Settings = std::vector<std::string>;

// Less RAM is quicker to search for what the guest has written.
Settings with_less_ram(const std::string& preset, Settings settings) {
    const MachineConfig whole = MachineConfig::open(preset);
    for (const auto& [key, value] : whole.settings())
        if (key == "ram.size" || (key.starts_with("memory.") && key.ends_with(".size")))
            settings.push_back(key + "=2MiB");
    return settings;
}

MachineConfig small(const std::string& preset, const Settings& settings = {}) {
    return MachineConfig::open(preset, with_less_ram(preset, settings));
}

struct Outcome {
    std::string output;
    Stop stop{StopReason::CycleLimit};
    Counters counters;
    std::map<std::string, Region> regions;
    std::vector<uint64_t> registers;
    uint32_t peak_stack = 0;

    void take(const Machine& machine) {
        counters = machine.counters();
        regions = machine.regions();
        peak_stack = machine.peak_stack();
        for (const std::string& name : machine.register_names()) registers.push_back(machine.read_register(name));
    }
};

Stop run_a_slice(Machine& machine, std::mt19937& random, uint64_t longest) {
    const uint64_t most = random() % 2 == 0 ? 9 : longest;
    const uint64_t length = 1 + random() % most;
    const uint64_t instructions = machine.instructions();
    InstructionRecord record{};
    Stop stop{};
    switch (random() % 6) {
    case 0:
        stop = machine.run_quantum(length);
        if (stop.reason == StopReason::CycleLimit) REQUIRE(stop.cycles - length <= Machine::max_overshoot);
        return stop;
    case 1:
        stop = machine.run_instructions(length);
        if (stop.reason != StopReason::Exit) REQUIRE(machine.instructions() == instructions + length);
        return stop;
    case 2: return machine.step_instruction(record);
    case 3: return machine.run_to(machine.pc(), length);
    case 4: return machine.step();
    default:
        stop = machine.run(length);
        if (stop.reason != StopReason::Exit) REQUIRE(stop.cycles == length);
        return stop;
    }
}

// Now and then the run moves to a new machine, or goes ahead and is taken back.
void check_cut_run(const MachineConfig& config, const std::string& elf, unsigned seed, Console console = {},
                   const std::string& measured = "") {
    Outcome whole;
    Outcome cut;
    const auto start = [&](const MachineConfig& from, Engine engine, Outcome& outcome) {
        Machine machine{from, engine};
        console.output = [&](std::string_view text) { outcome.output += text; };
        machine.set_console(console);
        return machine;
    };
    const auto load = [&](Outcome& outcome) {
        Machine machine = start(config, default_engine(), outcome);
        machine.load(Firmware::open(elf));
        if (!measured.empty()) machine.measure(measured);
        return machine;
    };
    Machine machine = load(whole);
    whole.stop = machine.run();
    whole.take(machine);
    INFO(whole.stop.message);
    REQUIRE(whole.stop.reason == StopReason::Exit);

    std::mt19937 random{seed};
    const uint64_t longest = whole.counters.cycles / 40 + 1;
    for (machine = load(cut); cut.stop.reason != StopReason::Exit; cut.stop = run_a_slice(machine, random, longest)) {
        REQUIRE(cut.stop.message.empty());
        REQUIRE(machine.cycles() <= whole.counters.cycles);
        if (random() % 8 != 0) continue;
        const Checkpoint saved = Checkpoint::from_bytes("saved", machine.checkpoint().to_bytes());
        if (random() % 3 == 0) {
            machine = start(saved.config(), both_engines()[random() % 2], cut);
        } else {
            const size_t printed = cut.output.size();
            machine.run(random() % longest);
            cut.output.resize(printed);
        }
        machine.restore(saved);
    }
    cut.take(machine);
    CHECK(cut.stop.status == whole.stop.status);
    CHECK(cut.counters == whole.counters);
    CHECK(cut.regions == whole.regions);
    CHECK(cut.registers == whole.registers);
    CHECK(cut.peak_stack == whole.peak_stack);
    CHECK((cut.output == whole.output));
}

const char* const counting = "li s1, 1000; 1: addi a0, a0, 3; addi s1, s1, -1; bnez s1, 1b; li a7, 93; ecall";

} // namespace

TEST_CASE("no way of cutting or restoring a random program changes it") {
    const std::vector<std::pair<std::string, Settings>> machines{
        {"zone", {}},
        {"vexriscv", {}},
        {"ibex", {}},
        {"cv32e40p", {}},
        {"vexriscv",
         {"dcache.ways=2", "dcache.replacement=random", "predictor.kind=counters", "predictor.targets=16"}}};
    for (const auto& [preset, settings] : machines) {
        for (const unsigned seed : {1, 2}) {
            CAPTURE(preset, settings, seed);
            const ScratchFolder folder;
            const ProgramOptions options{.compressed = preset != "vexriscv",
                                         .misaligned = preset != "vexriscv",
                                         .traps = seed == 2,
                                         .ending =
                                             seed == 2 ? ProgramOptions::Ending::Htif : ProgramOptions::Ending::Linux};
            check_cut_run(small(preset, settings), assemble_rv32(folder, random_program(seed, options)), seed);
        }
    }
}

TEST_CASE("checkpoints hold the zone, its guard, the timer and measured calls") {
    const std::vector<std::pair<std::string, std::string>> machines{
        {"zone", "partition"}, {"zone", "erase"}, {"zone-xtensa", "partition"}};
    for (const auto& [preset, policy] : machines) {
        CAPTURE(preset, policy);
        const ScratchFolder folder;
        const Settings settings{"zone.guard=" + policy};
        Settings command{"cc", "--machine",         preset, source_path("examples/two-tasks/two_tasks.c"),
                         "-o", folder.path("a.elf")};
        for (const std::string& setting : with_less_ram(preset, settings)) command.push_back("--set=" + setting);
        REQUIRE(run_pzsim(command).errors.empty());
        check_cut_run(small(preset, settings), folder.path("a.elf"), 1, {}, "main");
    }
}

TEST_CASE("checkpoints hold open files, the UART, the PLIC and PMP") {
    const Guest guest{"guest.c", R"(
        #include <fcntl.h>
        #include <unistd.h>
        int main(void) {
            volatile unsigned char* uart = (void*)0x10000000;
            volatile unsigned* plic = (void*)0x0c000000;
            __asm__ volatile("csrw pmpaddr0, %0; csrw pmpcfg0, %1" :: "r"(0x12345), "r"(0x91));
            uart[7] = 5, plic[3] = 6;
            const int file = open("letters", O_RDONLY);
            for (char letter; read(file, &letter, 1) == 1;) uart[0] = letter;
            unsigned address;
            __asm__ volatile("csrr %0, pmpaddr0" : "=r"(address));
            return address + uart[7] + plic[3];
        })"};
    guest.write("letters", std::string(300, 'a') + std::string(300, 'b'));
    check_cut_run(small("virt"), guest.elf(), 1, {.folder = guest.path("")});
}

TEST_CASE("a checkpoint that is damaged, or of another machine or program, is refused and changes nothing") {
    const Guest guest = Guest::assembly(counting);
    Machine machine{small("zone")};
    machine.load(Firmware::open(guest.elf()));
    machine.run(100);
    const Checkpoint saved = machine.checkpoint();
    const std::vector<uint8_t> bytes = saved.to_bytes();
    for (size_t n = 0; n < bytes.size(); n += 1 + n / 8) {
        std::vector<uint8_t> changed = bytes;
        changed[n] ^= 0x10;
        CHECK_THROWS_AS(Checkpoint::from_bytes("changed", changed), Error);
        CHECK_THROWS_AS(Checkpoint::from_bytes("cut", std::span{bytes}.first(n)), Error);
    }

    Machine faster{small("zone", {"zone.multiplier.latency=3"})};
    CHECK_THROWS_WITH(faster.restore(saved), contains("zone.multiplier.latency is") && contains("and 3 here"));
    Machine larger{small("zone", {"memory.more.base=0x50000000", "memory.more.size=4KiB"})};
    CHECK_THROWS_WITH(larger.restore(saved), contains("from another machine"));
    Machine other{small("zone")};
    other.load(Firmware::open(Guest::assembly("nop").elf()));
    const std::vector<uint8_t> before = other.checkpoint().to_bytes();
    CHECK_THROWS_WITH(other.restore(saved), contains("other firmware"));
    CHECK((other.checkpoint().to_bytes() == before));
}

TEST_CASE("a save that fails leaves the old checkpoint whole") {
    const ScratchFolder folder;
    const std::string path = folder.write("state", "old");
    const Checkpoint saved = Machine{small("zone")}.checkpoint();
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit full_disk{1000, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full_disk);
    std::string problem;
    try {
        saved.save(path);
    } catch (const Error& error) {
        problem = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &limit);
    CHECK_THAT(problem, contains("can't write it"));
    CHECK(read_file(path) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator{folder.path("")}, {}) == 1);
}

TEST_CASE("pzsim run saves a checkpoint, and goes on from it on the same machine") {
    const Guest guest = Guest::assembly(counting);
    const std::string file = guest.path("state");
    CHECK(
        run_pzsim({"run", guest.elf(), "--machine", "ibex", "--max-cycles", "777", "--save-checkpoint", file}).status ==
        124);
    const Finished whole = run_pzsim({"run", guest.elf(), "--machine", "ibex"});
    const Finished rest = run_pzsim({"run", guest.elf(), "--restore", file});
    CHECK(rest.status == 3000 % 256);
    CHECK(rest.errors == whole.errors);
    CHECK_THAT(run_pzsim({"run", guest.elf(), "--restore", file, "--max-cycles", "100"}).errors,
               contains("after 877 cycles"));

    const Finished refused = run_pzsim({"run", guest.elf(), "--restore", file, "--machine", "zone"});
    CHECK(refused.status == 125);
    CHECK_THAT(refused.errors, contains("from another machine"));
    CHECK_THAT(run_pzsim({"run", guest.elf(), "--restore", guest.elf()}).errors, contains("not a checkpoint"));
}

// The file is never to be made again. It holds `counting` after 1,000 cycles on `zone`.
TEST_CASE("a checkpoint of format 1 still opens") {
    const Checkpoint saved = Checkpoint::open(source_path("tests/library/format-1.checkpoint"));
    Machine machine{saved.config()};
    machine.restore(saved);
    CHECK(machine.cycles() == 1000);
    CHECK(machine.run().status == 3000);
    CHECK(machine.instructions() == 3003);
    CHECK(machine.counters().stalls.at("branch") == 2 * 999);
}

} // namespace pzsim::test
