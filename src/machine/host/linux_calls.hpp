// The Linux calls that a static program needs for its console, its heap and its exit.
#pragma once

#include "machine/address_range.hpp"

#include <span>

namespace pzsim {

class Archive;
class System;

class LinuxCalls {
public:
    explicit LinuxCalls(System& system) : system_(system) {}

    void set_heap(AddressRange heap) {
        heap_ = heap;
        break_ = heap.begin;
    }
    // Returns the call's result, or minus an error number.
    int64_t call(uint64_t number, std::span<const uint64_t, 3> arguments);

    void archive(const Archive& archive);

private:
    System& system_;
    AddressRange heap_;
    uint64_t break_ = 0;
};

} // namespace pzsim
