#include "engines/random_timing.hpp"
#include "engines/twins.hpp"
#include "support/catch.hpp"
#include "support/random_program.hpp"

#include <fmt/format.h>

using namespace pzsim;
using namespace pzsim::test;

namespace {

// PZSIM_TEST_SCALE=100 runs a hundred times as many.
uint64_t scaled(uint64_t programs) {
    const char* scale = std::getenv("PZSIM_TEST_SCALE");
    return programs * (scale == nullptr ? 1 : std::stoull(scale));
}

using Settings = std::vector<std::string>;

enum class Addition { None, Secrets, Profile, Timer };

void check_agreement(const std::string& preset, uint64_t programs,
                     const std::function<Settings(Dice&)>& choose_settings,
                     const std::vector<const pz_extension*>& extensions = {}, Addition addition = Addition::None) {
    uint64_t instructions = 0;
    uint64_t interpreted = 0;
    for (uint64_t seed = 1; seed <= scaled(programs); ++seed) {
        Dice dice{~seed};
        const Settings settings = choose_settings(dice);
        const MachineSpec spec = read_machine_spec(MachineConfig::preset_text(preset), preset, settings, extensions);
        Twins twins{spec, seed};
        if (addition == Addition::Secrets) twins.track_secrets(dice.pick(std::array{1, 3, 10}), false);
        if (addition == Addition::Profile) twins.profile();
        if (addition == Addition::Timer || (spec.devices.clint && addition != Addition::None && seed % 4 == 1))
            twins.start_timer();
        for (int slice = 0; slice < 20; ++slice) {
            twins.run_slice();
            if (const std::string difference = twins.difference(); !difference.empty()) {
                FAIL(fmt::format("{} {}, seed {}, slice {}: {}\n{}", preset, fmt::join(settings, " "), seed, slice,
                                 difference, twins.listing()));
            }
        }
        instructions += twins.instructions();
        interpreted += twins.interpreted_instructions();
    }
    // Otherwise the reference engine has only been compared with itself.
    CHECK(interpreted < instructions * 2 / 3);
}

Settings unchanged(Dice& /*unused*/) {
    return {};
}

} // namespace

TEST_CASE("both engines agree on random programs stopped at random cycles, on every preset") {
    for (const std::string& preset : MachineConfig::preset_names()) check_agreement(preset, 200, unchanged);
}

TEST_CASE("both engines take a fast timer's interrupts in the same cycles") {
    for (const char* preset : {"zone", "vexriscv", "ibex"})
        check_agreement(preset, 100, unchanged, {}, Addition::Timer);
    check_agreement("zone", 100, random_timing, {}, Addition::Timer);
}

TEST_CASE("both engines agree whatever the zone's settings") {
    check_agreement("zone", 400, [](Dice& dice) -> Settings {
        return {fmt::format("zone.multiplier.latency={}", dice.pick(std::array{1, 2, 5, 24, 200})),
                fmt::format("zone.multiplier.count={}", 1 + dice.below(4)),
                fmt::format("zone.multiplier.overlap={}", !dice.one_in(4)),
                fmt::format("zone.scratchpad.port_bits={}", 8 << dice.below(5))};
    });
}

TEST_CASE("both engines agree whatever guards the zone") {
    check_agreement("zone", 200, [](Dice& dice) -> Settings {
        return {fmt::format("zone.guard={}", dice.pick(std::array{"erase", "partition", "exclusive", "privileged"})),
                fmt::format("zone.partitions={}", 1 + dice.below(4))};
    });
}

TEST_CASE("both engines agree whatever the pipeline, the caches and the predictor") {
    for (const char* preset : {"zone", "zone-xtensa"}) check_agreement(preset, 250, random_timing);
}

TEST_CASE("both engines agree on delay slots, whatever the pipeline and the caches") {
    check_agreement("sir10us", 250, [](Dice& dice) {
        Settings settings = random_timing(dice);
        std::erase_if(settings, [](const std::string& setting) {
            return setting.starts_with("predictor.") || setting.starts_with("memory.sram");
        });
        return settings;
    });
}

TEST_CASE("both engines agree with every RV32 extension") {
    check_agreement("zone", 400, [](Dice& dice) -> Settings {
        return {dice.one_in(2) ? "core.isa=rv32imacb_zbc_zkn_zicond" : "core.isa=rv32ia_zbb", "zone.enabled=false"};
    });
}

TEST_CASE("no timing setting changes what a program computes, or keeps it from ending") {
    const ScratchFolder folder;
    for (uint64_t seed = 1; seed <= scaled(60); ++seed) {
        const ProgramOptions options{.misaligned = false, .pieces = 60, .data_bytes = 4096};
        const Firmware firmware = Firmware::open(assemble_rv32(folder, random_program(seed, options)));
        const auto dump = [&](const Settings& settings) {
            std::string output;
            Machine machine{MachineConfig::open("zone", settings)};
            machine.set_console({.output = [&](std::string_view bytes) { output += bytes; }});
            machine.load(firmware);
            REQUIRE(machine.run(100'000'000).reason == StopReason::Exit);
            return output;
        };
        Dice dice{seed};
        const Settings settings = random_timing(dice);
        INFO(fmt::format("seed {}: {}", seed, fmt::join(settings, " ")));
        CHECK((dump(settings) == dump({})));
    }
}

TEST_CASE("both engines agree on random micro-ops") {
    check_agreement("zone", 600, unchanged, {&random_micro_ops});
}

TEST_CASE("both engines agree where addresses wrap around") {
    check_agreement("zone", 200,
                    [](Dice&) -> Settings {
                        return {"memory.low.base=0", "memory.sram.base=0xff000000"};
                    },
                    {&random_micro_ops});
}

TEST_CASE("both engines agree on which bits are secret, and on the leaks") {
    for (const std::string& preset : MachineConfig::preset_names())
        check_agreement(preset, 40, unchanged, {}, Addition::Secrets);
    check_agreement("zone", 100, unchanged, {&random_micro_ops}, Addition::Secrets);
}

TEST_CASE("both engines give the same profile, which adds up to the run") {
    for (const std::string& preset : MachineConfig::preset_names())
        check_agreement(preset, 60, unchanged, {}, Addition::Profile);
    check_agreement("zone", 100, random_timing, {}, Addition::Profile);
}

TEST_CASE("runs that differ only in secrets differ only in secret bits, and in cycles only after a finding") {
    const auto check_preset = [](const std::string& preset, const std::vector<const pz_extension*>& extensions) {
        const MachineSpec spec = read_machine_spec(MachineConfig::preset_text(preset), preset, {}, extensions);
        uint64_t slices_with_secrets_apart = 0;
        for (uint64_t seed = 1; seed <= scaled(200); ++seed) {
            Twins twins{spec, seed};
            twins.track_secrets(2, true);
            for (int slice = 0; slice < 4; ++slice) {
                twins.run_slice();
                // A program may be cut short by a secret address outside memory, which is no leak to observe.
                if (twins.has_trapped() || twins.has_found(LeakKind::Branch)) break;
                const std::string difference = twins.public_difference();
                if (!difference.empty() && (twins.has_found(LeakKind::Address) || twins.has_found(LeakKind::Latency)))
                    break;
                if (!difference.empty())
                    FAIL(fmt::format("{}, seed {}: {}\n{}", preset, seed, difference, twins.listing()));
                slices_with_secrets_apart += twins.registers_differ() ? 1 : 0;
            }
        }
        CHECK(slices_with_secrets_apart > 10);
    };
    for (const std::string& preset : MachineConfig::preset_names()) check_preset(preset, {});
    check_preset("zone", {&random_micro_ops});
}
