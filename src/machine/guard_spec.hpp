// The settings of the zone's guard.
#pragma once

#include "ir/register_map.hpp"
#include "machine/address_range.hpp"

namespace pzsim {

class SettingReader;
struct MachineSpec;

struct GuardSpec {
    enum class Policy { None, Erase, Partition, Exclusive, Privileged };

    Policy policy = Policy::None;
    AddressRange scratchpad;
    unsigned port_bits = 0;
    unsigned partitions = 0;
    ir::RegisterSet registers;

    // Empty for a task that has none.
    AddressRange partition_of(uint32_t task) const {
        const uint64_t size = scratchpad.size() / partitions / 16 * 16;
        return task < partitions ? AddressRange::at(scratchpad.begin + task * size, size) : AddressRange{};
    }
};

// The rest of the machine has been read.
GuardSpec read_guard_spec(SettingReader& settings, const MachineSpec& machine);

} // namespace pzsim
