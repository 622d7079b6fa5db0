#include "pipeline/snippet.hpp"
#include "support/catch.hpp"
#include "support/tools.hpp"

#include <nlohmann/json.hpp>

namespace pzsim::test {

TEST_CASE("an impossible machine is refused with its line and the cure") {
    const ScratchFolder folder;
    const auto check_refused = [&](const std::string& text, const char* line, const char* cure) {
        const std::string file = folder.write("core.toml", "[core]\nisa = \"rv32im\"\n" + text);
        CHECK_THROWS_WITH(MachineConfig::open(file),
                          contains("core.toml:" + std::string{line} + ":") && contains(cure));
    };
    check_refused("[dcache]\nenabled = true\nwyas = 2\n", "5", "did you mean 'dcache.ways'?");
    check_refused("[timing.lod]\ncycles = 2\n", "4", "did you mean 'timing.load.cycles'?");
    check_refused("[icache]\nsize = 3000\n", "4", "a power of two, such as 2048 or 4096");
    check_refused("[dcache]\nways = 3\n", "4", "a power of two, such as 2 or 4");
    check_refused("[dcache]\nsize = 64\nways = 4\n", "5", "give dcache.size from 128");
    check_refused("[dcache]\nline = 4\nsize = \"1MiB\"\n", "5", "give dcache.size from 8 to 262144");
    check_refused("[dcache]\nreplacement = \"mru\"\n", "4", "lru, fifo, random");
    check_refused("[pipeline]\nstages = 3\n[timing]\nload.result_stage = 4\n", "6", "from 2 to 2");
    check_refused("[group.odd]\nmatch = \"*\"\nbits = 3\n", "5", "a mask of at least 0x3");
    check_refused("[fetch]\nqueue_words = 1\n", "4", "2 or more");
    check_refused("[memory.rom]\nbase = 0x8000_1000\nsize = 16\n", "5", "move one or make it smaller");
}

TEST_CASE("settings are read as people type them") {
    for (const std::string size : {"16K", "16 k", "16KiB", "'16kB'", "0x4000"})
        CHECK(MachineConfig::open("zone", {"dcache.size=" + size}).number("dcache.size") == 16384);
    CHECK_THROWS_WITH(MachineConfig::open("zone", {"core.clock_hz=50M"}), contains("give a whole number"));
}

TEST_CASE("the manual names every setting of every preset") {
    const std::string manual = read_file(source_path("docs/machines.md"));
    for (const char* preset : {"zone", "vexriscv", "ibex", "cv32e40p"}) {
        const MachineConfig config = MachineConfig::open(preset);
        for (const auto& setting : config.settings()) {
            const std::string name = setting.first.substr(setting.first.rfind('.') + 1);
            CAPTURE(setting.first);
            CHECK((manual.find('`' + name + '`') != manual.npos || manual.find('.' + name + '`') != manual.npos));
        }
    }
}

TEST_CASE("a multiplier that ends early leaks its secret operand") {
    const ScratchFolder folder;
    const std::string elf = folder.path("square.elf");
    const std::string source = "volatile int key = 7, square; int main(void) { square = key * key; return 0; }";
    REQUIRE(run_pzsim({"cc", folder.write("square.c", source), "-o", elf}).status == 0);
    const auto kinds_found = [&](const std::string& rule) {
        const Finished check = run_pzsim(
            {"check", elf, "--secret", "key", "--set", "timing.multiply.operand_cycles=" + rule, "--json", "-"});
        const auto report = nlohmann::json::parse(check.output);
        std::string kinds;
        for (const auto& finding : report["findings"]) kinds += finding["kind"].get<std::string>();
        return kinds;
    };
    CHECK_THAT(kinds_found("none"), !contains("latency"));
    CHECK_THAT(kinds_found("significant_bytes"), contains("latency"));
}

TEST_CASE("pzsim cc builds for each RTL preset, and run reports the parts that it has") {
    const ScratchFolder folder;
    const std::string elf = folder.path("hello.elf");
    for (const std::string preset : {"vexriscv", "ibex", "cv32e40p"}) {
        REQUIRE(run_pzsim({"cc", "--machine", preset, source_path("examples/hello/hello.c"), "-o", elf}).status == 0);
        const Finished run = run_pzsim({"run", "--machine", preset, "--json", "-", elf});
        REQUIRE(run.status == 0);
        const auto events = nlohmann::json::parse(run.output)["events"];
        CHECK(events.size() == (preset == "vexriscv" ? 6 : 0));
        for (const auto& event : events.items()) {
            CHECK(event.value() > 0);
            CHECK_THAT(run.errors, contains(event.key()));
        }
    }
}

} // namespace pzsim::test
