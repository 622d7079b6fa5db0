// The machine's devices, by address, and their interrupt lines.
#pragma once

#include "machine/devices/clint.hpp"
#include "machine/devices/plic.hpp"
#include "machine/devices/uart.hpp"
#include "machine/machine_spec.hpp"

namespace pzsim {

class Bus {
public:
    struct Slot {
        AddressRange range;
        std::unique_ptr<Device> device;
    };

    Bus(const DeviceSpecs& specs, const Console& console, ConsoleInput& input, std::function<void(int)> exit);

    // Where ranges overlap, the device that was added first answers.
    template <class Kind>
    Kind* add(AddressRange range, std::unique_ptr<Kind> device) {
        Kind* added = device.get();
        slots_.push_back({range, std::move(device)});
        return added;
    }
    // Null if no device covers the range.
    const Slot* find(AddressRange range) const;

    uint64_t time(uint64_t now) const { return clint_ == nullptr ? now : clint_->time(now); }
    uint32_t interrupt_lines(uint64_t now) const;
    uint64_t next_event(uint32_t lines, uint64_t now) const;
    // Whether console input that is yet to come would raise one of `lines`.
    bool awaits_input(uint32_t lines, uint64_t now) const;

private:
    std::vector<Slot> slots_;
    const Clint* clint_ = nullptr;
    const Uart* uart_ = nullptr;
    Plic* plic_ = nullptr;
    uint32_t uart_source_ = 0;
};

} // namespace pzsim
