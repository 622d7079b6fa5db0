// What an exit of a block stands for in a profile. All of it stays empty in a plain run.
#pragma once

#include "engine/profile/call_stack.hpp"

namespace pzsim::jit {

struct Charge {
    Address pc;
    uint32_t counter; // into profile::Counts
    uint32_t count;
};

struct Tally {
    std::vector<Charge> charges{};
    profile::Crossing crossing{}; // after the charges; only on an exit that leaves the region

    // Set by ProfileCounters::add().
    uint32_t number = 0;  // 0 if there is nothing to count
    uint32_t cell = 0;    // of its hits in a row; those of its links follow
    bool is_slow = false; // it has no cell: translated code leaves, and the engine counts
    AddressRange function{};
    uint16_t stack_pointer = 0; // its offset in the state block

    void add(const Charge& charge) {
        const bool goes_on =
            !charges.empty() && charges.back().pc == charge.pc && charges.back().counter == charge.counter;
        goes_on ? void(charges.back().count += charge.count) : charges.push_back(charge);
    }
    void add(const Tally& later) {
        for (const Charge& charge : later.charges) add(charge);
        crossing = later.crossing;
    }
    friend Tally operator+(Tally earlier, const Tally& later) {
        earlier.add(later);
        return earlier;
    }
};

} // namespace pzsim::jit
