#include "support/catch.hpp"
#include "support/random_program.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

TEST_CASE("random RV32IMC programs end with the same registers and memory as under QEMU", "[rv32]") {
    const MachineConfig zone = MachineConfig::open("zone");
    const ScratchFolder folder;
    for (uint64_t seed = 1; seed <= 150; ++seed) {
        const ProgramOptions options{.compressed = seed % 4 != 0};
        const std::string program = assemble_rv32(folder, random_program(seed, options));
        const std::string expected = run_tool({"qemu-riscv32", program});
        REQUIRE(expected.size() > options.data_bytes);

        for (const Engine engine : {Engine::Reference, default_engine()}) {
            std::string dump;
            Machine machine{zone, engine};
            machine.set_console({.output = [&](std::string_view bytes) { dump += bytes; }});
            machine.load(Firmware::open(program));
            CAPTURE(seed, engine);
            REQUIRE(machine.run().reason == StopReason::Exit);
            REQUIRE(dump.size() == expected.size());
            const auto equal_bytes = size_t(std::ranges::mismatch(dump, expected).in1 - dump.begin());
            REQUIRE(equal_bytes == expected.size());
        }
    }
}

} // namespace pzsim::test
