#pragma once

#include <cstdint>
#include <limits>

namespace pzsim {

constexpr uint64_t never = std::numeric_limits<uint64_t>::max();

// Registers in the guest's address space. `now` is the number of cycles that have passed.
class Device {
public:
    virtual ~Device() = default;

    virtual uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) = 0;
    virtual void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) = 0;
    virtual uint32_t interrupt_lines(uint64_t now) const = 0;
    // The first cycle after `now` at which the lines change by themselves, or `never`.
    virtual uint64_t next_event(uint64_t now) const = 0;
};

} // namespace pzsim
