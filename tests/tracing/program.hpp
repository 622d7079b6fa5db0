// One C program for each core, and what a plain run makes of it.
#pragma once

#include "support/catch.hpp"
#include "support/tools.hpp"

#include <pzsim/pzsim.hpp>

#include <nlohmann/json.hpp>

namespace pzsim::test {

inline const std::initializer_list<const char*> machine_of_each_core{"zone", "zone-xtensa", "sir10us"};

// It exits with 5, unless `rounds` is changed.
inline constexpr const char* program_source = R"(
volatile unsigned total = 0x11223300, rounds = 3, spare;
__attribute__((noipa)) void leaf(unsigned n) { total += n; }
__attribute__((noipa)) void branch(unsigned n) {
    leaf(n);
    leaf(1);
    spare = n;
}
int main(void) {
    for (unsigned n = 0; n < rounds; ++n) branch(n);
    return (total & 255) - 1;
}
)";

class Program : public ScratchFolder {
public:
    explicit Program(const std::string& machine) {
        const Finished built =
            run_pzsim({"cc", "--machine", machine, "-g", write("program.c", program_source), "-o", elf()});
        REQUIRE_THAT(built.errors, Catch::Matchers::Equals(""));
    }

    std::string elf() const { return path("program.elf"); }
    Address address(const std::string& symbol) const { return Firmware::open(elf()).symbol(symbol).address; }
    nlohmann::json plain_run() const {
        return nlohmann::json::parse(run_pzsim({"run", elf(), "--measure", "branch", "--json", "-"}).output);
    }
};

} // namespace pzsim::test
