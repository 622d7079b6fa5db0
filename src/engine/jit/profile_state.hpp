// What translated code shares with ProfileCounters.
#pragma once

#include "engine/jit/region.hpp"

namespace pzsim::jit {

// Where an exit leads from one row. A computed jump has a chain of these in each of its buckets.
struct ProfileLink {
    static constexpr uint32_t bucket_bits = 5;
    static constexpr uint32_t bucket_factor = 0x9e37'79b1;
    static uint32_t bucket(Address target) { return target * bucket_factor >> (32 - bucket_bits); }

    uint64_t* row;
    uint64_t hits; // these are not in the exit's own cell
    const ProfileLink* next;
    Address target;
};

// A running function, and where it will return. The first frame lacks that, and the one before it has no row.
struct ProfileFrame {
    Address return_address;
    uint32_t stack_pointer;
    uint64_t* row;
};

// The address of the present frame lies in the state block, so that it can stay in a host register as the guest's do.
// It comes after the stack meter's word and a delay slot's target.
constexpr Slot profile_frame_slot{8, 64};

struct ProfileState {
    const ProfileFrame* last_frame;
    // If translated code has left by an exit that it did not count: its tally's number, and a computed target.
    uint32_t uncounted;
    Address target;
};

} // namespace pzsim::jit
