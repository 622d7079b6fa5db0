// The verilated cores. The first use installs and builds them, in the build folder.
#pragma once

#include <pzsim/pzsim.hpp>

#include <array>

namespace pzsim::test {

struct RtlCore {
    const char* name; // also of its preset
    const char* isa;

    // Every retirement in so many cycles after reset. The entry point must lie 0x80 past a multiple of 0x100.
    std::vector<Retirement> trace(const std::string& elf, unsigned wait_states, uint64_t cycles) const;

    struct Speed {
        uint64_t instructions;
        double seconds;
    };
    Speed time(const std::string& elf, uint64_t cycles) const;
};

inline constexpr std::array<RtlCore, 3> rtl_cores{
    {{"vexriscv", "rv32im"}, {"ibex", "rv32imc"}, {"cv32e40p", "rv32imc"}}};

// Moves a workload to where all three can start it and cache its data.
inline constexpr const char* link_for_rtl = "-Wl,-Ttext=0x10000080";

} // namespace pzsim::test
