#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace pzsim {

class Archive;

constexpr uint64_t never = std::numeric_limits<uint64_t>::max();

// Registers in the guest's address space. `now` is the number of cycles that have passed.
class Device {
public:
    virtual ~Device() = default;

    virtual uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) = 0;
    virtual void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) = 0;
    // Whether such an access may change the interrupts that are due or to come.
    virtual bool may_change_events(bool /*is_write*/) const { return true; }
    // Whether its accesses concern neither the host nor the run.
    virtual bool is_self_contained() const { return false; }
    virtual uint32_t interrupt_lines(uint64_t /*now*/) const { return 0; }
    // The first cycle after `now` at which one of `lines` rises by itself, or `never`.
    virtual uint64_t next_event(uint32_t /*lines*/, uint64_t /*now*/) const { return never; }

    // Set if accesses there change nothing and every read gives the same: what to tell a user whose guest polls it.
    virtual std::optional<std::string> why_steady(uint32_t /*offset*/, bool /*is_write*/) const { return std::nullopt; }

    virtual void archive(const Archive& /*archive*/) {}
};

} // namespace pzsim
