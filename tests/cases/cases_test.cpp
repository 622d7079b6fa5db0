// Runs each self-checking program in this folder on both engines. Besides the lines that support/guest.hpp reads, a
// program may have "// machine: PRESET", "// set: KEY=VALUE", "// stdin: A LINE", "// expect-stdout: A LINE" and
// "// expect-status: N".
#include "support/catch.hpp"
#include "support/guest.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {
namespace {

void check_case(const std::filesystem::path& path) {
    const std::string source = read_file(path);
    const auto setting = [&](const std::string& name, const std::string& fallback) {
        const std::vector<std::string> found = directives(source, name);
        return found.empty() ? fallback : found.front();
    };
    const auto lines = [&](const std::string& name) {
        std::string text;
        for (const std::string& line : directives(source, name)) text += line + '\n';
        return text;
    };
    const Guest guest{path.filename(), source};
    const MachineConfig config = MachineConfig::open(setting("machine", "zone"), directives(source, "set"));

    std::vector<Counters> counters;
    for (const Engine engine : {Engine::Reference, default_engine()}) {
        CAPTURE(path, engine);
        std::string output;
        std::string input = lines("stdin");
        Machine machine{config, engine};
        machine.set_console({.output = [&](std::string_view text) { output += text; },
                             .input =
                                 [&](std::span<char> buffer) {
                                     const size_t count = input.copy(buffer.data(), buffer.size());
                                     input.erase(0, count);
                                     return count;
                                 }});
        machine.load(Firmware::open(guest.elf()));
        const Stop stop = machine.run(100'000'000);
        CAPTURE(stop.message);
        CHECK(stop.reason == StopReason::Exit);
        CHECK(stop.status == std::stoi(setting("expect-status", "0")));
        CHECK(output == lines("expect-stdout"));
        counters.push_back(machine.counters());
    }
    CAPTURE(path);
    CHECK(counters[0] == counters[1]);
}

} // namespace

TEST_CASE("every self-checking program passes on both engines, in the same cycles") {
    size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator{source_path("tests/cases")}) {
        if (entry.path().extension() != ".S" && entry.path().extension() != ".c") continue;
        check_case(entry.path());
        ++count;
    }
    CHECK(count > 0);
}

} // namespace pzsim::test
