// The test finisher of QEMU's virt board. A request to reset ends the run, as it does with QEMU's -no-reboot.
#pragma once

#include "machine/devices/device.hpp"

#include <functional>

namespace pzsim {

class Finisher final : public Device {
public:
    explicit Finisher(std::function<void(int status)> exit) : exit_(std::move(exit)) {}

    uint64_t read(uint32_t /*offset*/, unsigned /*bytes*/, uint64_t /*now*/) override { return 0; }
    void write(uint32_t offset, unsigned /*bytes*/, uint64_t value, uint64_t /*now*/) override {
        enum Request : uint16_t { Fail = 0x3333, Pass = 0x5555, Reset = 0x7777 };
        const auto request = uint16_t(value);
        if (offset == 0 && (request == Fail || request == Pass || request == Reset))
            exit_(request == Fail ? uint16_t(value >> 16) : 0);
    }

private:
    std::function<void(int)> exit_;
};

} // namespace pzsim
