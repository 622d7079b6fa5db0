// Runs a few RV32 instructions in a loop, long enough for the JIT, and checks that both engines count the same.
#pragma once

#include <pzsim/pzsim.hpp>

#include <ostream>

namespace pzsim::test {

using Settings = std::vector<std::string>;

// Stalls or events by name, without those that are 0.
struct Counts : std::map<std::string, int64_t> {
    using map::map;
    friend std::ostream& operator<<(std::ostream& stream, const Counts& counts);
};

inline const Counts no_stalls;
constexpr int64_t rounds = 200;

// Before the loop, s0 points at 64 KiB of aligned data in `memory.sram` and s1 at the scratchpad. s11 counts the rounds
// down to 1. The macros cr_mul, cr_mul_temp, cr_add, cr_load, cr_store and mf_lo stand for the zone's instructions.
Counters run_loop(const std::string& body, const Settings& settings = {}, const std::string& preset = "zone");

// What the body adds to each round, once caches and predictors are warm.
Counts stalls_of(const std::string& body, const Settings& settings = {}, const std::string& preset = "zone");

Settings operator+(Settings first, const Settings& second);

} // namespace pzsim::test
