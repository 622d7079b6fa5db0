// PZSIM_TEST_SCALE=10 runs ten times as much, and PZSIM_TEST_SEED picks other random programs.
#include "rtl/comparison.hpp"
#include "support/catch.hpp"
#include "support/random_program.hpp"
#include "workload.hpp"

#include <fmt/core.h>

using namespace pzsim::test;

namespace {

uint64_t from_environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? 1 : std::stoull(value);
}

std::string random_elf(const ScratchFolder& folder, const RtlCore& core, uint64_t seed) {
    const ProgramOptions options{.compressed = std::string_view{core.isa}.ends_with('c') && seed % 4 != 0,
                                 .traps = true,
                                 .ending = ProgramOptions::Ending::Htif,
                                 .pieces = 100,
                                 .iterations = seed % 3 == 0 ? 150U : 10U};
    constexpr uint32_t uncached_base = 0x8001'0000;
    return assemble_rv32(folder, random_program(seed, options), seed % 10 == 7 ? uncached_base : random_program_base);
}

void check_random_programs(uint64_t programs, unsigned most_wait_states) {
    programs *= from_environment("PZSIM_TEST_SCALE");
    const uint64_t first = from_environment("PZSIM_TEST_SEED");
    const ScratchFolder folder;
    for (const RtlCore& core : rtl_cores) {
        uint64_t instructions = 0;
        for (uint64_t seed = first; seed < first + programs; ++seed) {
            const unsigned wait_states = most_wait_states == 0 ? 0 : 1 + seed / 12 % most_wait_states;
            const Comparison result = compare_with_rtl(core, {random_elf(folder, core, seed), wait_states});
            instructions += result.instructions;
            CAPTURE(core.name, seed, wait_states, result.difference);
            CHECK(result.difference.empty());
        }
        fmt::print("{}: {} random programs, up to {} wait states, {} instructions\n", core.name, programs,
                   most_wait_states, instructions);
    }
}

} // namespace

TEST_CASE("random programs retire every instruction in the same cycle as the RTL") {
    check_random_programs(100, 0);
}

TEST_CASE("random programs keep in step with the RTL behind slow memory") {
    check_random_programs(36, 3);
}

TEST_CASE("compiled C retires every instruction in the same cycle as the RTL") {
    const uint64_t max_cycles = 150'000 * from_environment("PZSIM_TEST_SCALE");
    const ScratchFolder folder;
    for (const RtlCore& core : rtl_cores) {
        uint64_t instructions = 0;
        for (const char* name : {"aes", "branchy", "calls", "compress", "keccak", "memory", "modexp", "sha256"}) {
            for (const char* level : {"-O0", "-Os", "-O2"}) {
                const std::string elf = pzsim::benchmark::build_workload(
                    folder, name, pzsim::benchmark::Host::Htif,
                    {level, fmt::format("-march={}", core.isa), "-DN=1", link_for_rtl});
                const Comparison result = compare_with_rtl(core, {elf, 0, max_cycles, "workload"});
                instructions += result.instructions;
                CAPTURE(core.name, name, level, result.difference);
                CHECK(result.difference.empty());
                CHECK(result.instructions > 10'000);
            }
        }
        fmt::print("{}: compiled C, {} instructions\n", core.name, instructions);
    }
}

TEST_CASE("the comparison notices a wrong setting") {
    const ScratchFolder folder;
    for (const RtlCore& core : rtl_cores) {
        const Trial trial{.elf = random_elf(folder, core, 1), .settings = {"timing.alu.cycles=2"}};
        CHECK_THAT(compare_with_rtl(core, trial).difference, contains("the reference engine differs"));
    }
}
