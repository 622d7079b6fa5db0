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
        std::string name;
        AddressRange range;
        std::unique_ptr<Device> device;
        bool fills_gaps = false;
    };

    Bus(const DeviceSpecs& specs, const Console& console, ConsoleInput& input, std::function<void(int)> exit);

    // Where ranges overlap, the device that was added first answers, and those that fill gaps answer last.
    template <class Kind>
    Kind* add(std::string name, AddressRange range, std::unique_ptr<Kind> device, bool fills_gaps = false) {
        Kind* added = device.get();
        slots_.insert(fills_gaps ? slots_.end() : std::ranges::find_if(slots_, &Slot::fills_gaps),
                      {std::move(name), range, std::move(device), fills_gaps});
        return added;
    }
    // Those that lie within the range.
    void remove(AddressRange range);
    const std::vector<Slot>& slots() const { return slots_; }
    // Null if no device covers the range.
    const Slot* find(AddressRange range) const;

    uint64_t time(uint64_t now) const { return clint_ == nullptr ? now : clint_->time(now); }
    uint32_t interrupt_lines(uint64_t now) const;
    uint64_t next_event(uint32_t lines, uint64_t now) const;
    // Whether console input that is yet to come would raise one of `lines`.
    bool awaits_input(uint32_t lines, uint64_t now) const;
    // Throws Error unless there is a PLIC, and that source is free.
    void set_plic_source(uint32_t source, bool is_high);

    uint32_t host_lines = 0; // that the host holds high

private:
    std::vector<Slot> slots_;
    const Clint* clint_ = nullptr;
    const Uart* uart_ = nullptr;
    Plic* plic_ = nullptr;
    uint32_t uart_source_ = 0;
};

} // namespace pzsim
