// Compares a preset with the RTL of its core.
#pragma once

#include "rtl/rtl_core.hpp"

namespace pzsim::test {

struct Trial {
    std::string elf;
    unsigned wait_states = 0;
    uint64_t max_cycles = 10'000'000;
    // If given, this function is measured, and the comparison ends when it returns.
    std::string function{};
    std::vector<std::string> settings{};
};

struct Comparison {
    uint64_t instructions = 0;
    std::string difference{}; // the first, with the instructions before it; empty if there is none
};

// The reference engine must retire every instruction at the RTL's address and in the RTL's cycle. Translated code
// reports no single instruction, so the JIT is stopped every few thousand cycles, and must be in step each time.
Comparison compare_with_rtl(const RtlCore& core, const Trial& trial);

} // namespace pzsim::test
