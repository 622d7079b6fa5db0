// Stands in for registers that pzsim lacks: each word reads as one value, and writes are dropped.
#pragma once

#include "machine/devices/device.hpp"

namespace pzsim {

class Stub final : public Device {
public:
    Stub(std::string key, uint32_t value, bool is_big_endian)
        : key_(std::move(key)), value_(value), is_big_endian_(is_big_endian) {}

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t /*now*/) override {
        uint64_t result = 0;
        const uint32_t lowest = is_big_endian_ ? 0 - offset - bytes : offset;
        for (unsigned n = 0; n < bytes; ++n) result |= uint64_t{value_ >> (lowest + n) % 4 * 8 & 0xff} << 8 * n;
        return result;
    }
    void write(uint32_t /*offset*/, unsigned /*bytes*/, uint64_t /*value*/, uint64_t /*now*/) override {}
    bool is_self_contained() const override { return true; }
    std::optional<std::string> why_steady(uint32_t /*offset*/, bool /*is_write*/) const override {
        return "set " + key_ +
               ".value to what it waits for, or give that register a stub of its own with "
               "--set stub.NAME.base=ADDRESS --set stub.NAME.value=VALUE";
    }

private:
    std::string key_;
    uint32_t value_;
    bool is_big_endian_;
};

} // namespace pzsim
