#include "rtl/rtl_core.hpp"

#include "support/tools.hpp"

#include <cstring>
#include <sstream>

namespace pzsim::test {
namespace {

std::string run_bench(const RtlCore& core, const std::string& elf, unsigned wait_states, uint64_t cycles,
                      const char* mode) {
    static const std::string build_log =
        run_tool({PZSIM_CMAKE, "-DFOLDER=" PZSIM_RTL_FOLDER, "-P", source_path("tests/rtl/build_benches.cmake")});
    return run_tool({std::string{PZSIM_RTL_FOLDER "/"} + core.name + "/Vbench", elf, std::to_string(wait_states),
                     std::to_string(cycles), mode});
}

} // namespace

std::vector<Retirement> RtlCore::trace(const std::string& elf, unsigned wait_states, uint64_t cycles) const {
    const std::string bytes = run_bench(*this, elf, wait_states, cycles, "trace");
    std::array<uint32_t, 2> record{};
    std::vector<Retirement> retirements(bytes.size() / sizeof record);
    for (size_t n = 0; n < retirements.size(); ++n) {
        std::memcpy(record.data(), &bytes[n * sizeof record], sizeof record);
        retirements[n] = {record[0], record[1]};
    }
    return retirements;
}

RtlCore::Speed RtlCore::time(const std::string& elf, uint64_t cycles) const {
    Speed speed{};
    std::istringstream{run_bench(*this, elf, 0, cycles, "count")} >> speed.instructions >> speed.seconds;
    return speed;
}

} // namespace pzsim::test
