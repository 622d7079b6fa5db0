// Runs a bundled kernel within the test program.
#pragma once

#include "support/catch.hpp"
#include "tables/runner.hpp"

#include <fmt/format.h>

namespace pzsim::test {

// One for each core.
inline auto zone_machines() {
    return Catch::Generators::values<std::string>({"zone", "zone-xtensa"});
}

// A machine for each core that can run the variant, and any other that has code of its own for it.
inline auto machines_for(const std::string& variant) {
    std::vector<MachineConfig> machines;
    if (variant == "scalar-crypto") {
        machines.push_back(MachineConfig::open("zone", {"core.isa=rv32im_zkn"}));
    } else {
        for (const char* suffix : {"", "-xtensa"})
            machines.push_back(
                MachineConfig::open(fmt::format("{}{}", variant == "lightweight" ? variant : "zone", suffix)));
    }
    if (variant == "tuned") machines.push_back(MachineConfig::open("zone-mac"));
    return Catch::Generators::from_range(machines);
}

class Bench {
public:
    Bench(const std::string& kernel, const std::string& variant, const std::string& machine)
        : Bench{kernel, variant, MachineConfig::open(machine)} {}
    Bench(const std::string& kernel, const std::string& variant, MachineConfig machine)
        : kernel_(tables::find_kernel(kernel)), machine_(std::move(machine)),
          code_(tables::Code::bundled(kernel_, kernel_.variant(variant), machine_)) {}

    // Requires that GMP or OpenSSL agrees.
    tables::KernelRun run(const std::vector<std::string>& inputs, bool decrypt = false,
                          bool checks_leaks = false) const {
        INFO(fmt::format("{} on {}: {:.600}", code_.function, machine_.name(), fmt::to_string(fmt::join(inputs, " "))));
        tables::KernelRun result =
            tables::run_kernel(machine_, code_, kernel_.task(inputs, decrypt), {.checks_leaks = checks_leaks});
        REQUIRE(result.outputs == result.expected);
        return result;
    }

    std::vector<std::string> random_inputs(const std::string& shape, tables::Random& random) const {
        return kernel_.random_inputs(shape, random);
    }

private:
    tables::Kernel kernel_;
    MachineConfig machine_;
    tables::Code code_;
};

} // namespace pzsim::test
