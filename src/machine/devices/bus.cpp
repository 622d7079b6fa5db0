#include "machine/devices/bus.hpp"

#include "machine/devices/finisher.hpp"
#include "machine/devices/stub.hpp"

namespace pzsim {

Bus::Bus(const DeviceSpecs& specs, const Console& console, ConsoleInput& input, std::function<void(int)> exit)
    : uart_source_(specs.uart_interrupt) {
    if (specs.clint) clint_ = add(*specs.clint, std::make_unique<Clint>(specs.cycles_per_tick));
    if (specs.uart) uart_ = add(*specs.uart, std::make_unique<Uart>(console, input));
    if (specs.plic) plic_ = add(*specs.plic, std::make_unique<Plic>());
    if (specs.plic && specs.uart)
        plic_->connect(uart_source_, [uart = uart_](uint64_t now) { return uart->requests_interrupt(now); });
    if (specs.finisher) add(*specs.finisher, std::make_unique<Finisher>(std::move(exit)));
    for (const StubSpec& stub : specs.stubs) add(stub.range, std::make_unique<Stub>(stub.key, stub.value));
}

const Bus::Slot* Bus::find(AddressRange range) const {
    const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) { return slot.range.contains(range); });
    return found == slots_.end() ? nullptr : &*found;
}

uint32_t Bus::interrupt_lines(uint64_t now) const {
    uint32_t lines = 0;
    for (const Slot& slot : slots_) lines |= slot.device->interrupt_lines(now);
    return lines;
}

uint64_t Bus::next_event(uint32_t lines, uint64_t now) const {
    uint64_t first = never;
    for (const Slot& slot : slots_) first = std::min(first, slot.device->next_event(lines, now));
    return first;
}

bool Bus::awaits_input(uint32_t lines, uint64_t now) const {
    return (lines & Plic::external_line) != 0 && plic_ != nullptr && uart_ != nullptr && plic_->passes(uart_source_) &&
           uart_->awaits_input(now);
}

} // namespace pzsim
