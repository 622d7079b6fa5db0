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

class Bench {
public:
    Bench(const std::string& kernel, const std::string& variant, const std::string& machine)
        : kernel_(tables::find_kernel(kernel)), machine_(MachineConfig::open(machine)),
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
