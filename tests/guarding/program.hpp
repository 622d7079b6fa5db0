// A guest program, built with `pzsim cc` for one machine.
#pragma once

#include "support/catch.hpp"
#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

using Words = std::vector<std::string>;

inline auto both_cores() {
    return Catch::Generators::values<std::string>({"zone", "zone-xtensa"});
}

class Program {
public:
    // `inputs` are paths within the checkout, and options for the compiler.
    Program(const std::string& preset, const Words& settings, const Words& inputs)
        : config(MachineConfig::open(preset, settings)), flags_{"--machine", preset} {
        for (const std::string& setting : settings) flags_.insert(flags_.end(), {"--set", setting});
        Words command{"cc", "-Wall", "-Wextra", "-o", elf()};
        for (const std::string& input : inputs) command.push_back(input.starts_with('-') ? input : source_path(input));
        const Finished built = pzsim(command);
        CAPTURE(preset, built.errors);
        REQUIRE(built.errors.empty());
    }

    std::string elf() const { return folder_.path("program.elf"); }
    // Adds the machine to the command.
    Finished pzsim(Words command) const {
        command.insert(command.end(), flags_.begin(), flags_.end());
        return run_pzsim(command);
    }

    const MachineConfig config;

private:
    ScratchFolder folder_;
    Words flags_;
};

} // namespace pzsim::test
