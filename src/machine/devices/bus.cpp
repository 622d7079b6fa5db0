#include "machine/devices/bus.hpp"

#include "machine/devices/finisher.hpp"
#include "machine/devices/stub.hpp"

#include <fmt/core.h>

namespace pzsim {

Bus::Bus(const DeviceSpecs& specs, const Console& console, ConsoleInput& input, std::function<void(int)> exit)
    : uart_source_(specs.uart_interrupt) {
    if (specs.clint) clint_ = add("clint", *specs.clint, std::make_unique<Clint>(specs.cycles_per_tick));
    if (specs.uart) uart_ = add("uart", *specs.uart, std::make_unique<Uart>(console, input));
    if (specs.plic) plic_ = add("plic", *specs.plic, std::make_unique<Plic>());
    if (specs.plic && specs.uart)
        plic_->connect(uart_source_, [uart = uart_](uint64_t now) { return uart->requests_interrupt(now); });
    if (specs.finisher) add("finisher", *specs.finisher, std::make_unique<Finisher>(std::move(exit)));
    for (const StubSpec& stub : specs.stubs)
        add(stub.key, stub.range, std::make_unique<Stub>(stub.key, stub.value, specs.is_big_endian));
}

void Bus::remove(AddressRange range) {
    const auto goes = [&](const Slot& slot) { return range.contains(slot.range); };
    for (const Slot& slot : slots_) {
        if (!goes(slot)) continue;
        if (slot.device.get() == clint_) clint_ = nullptr;
        if (slot.device.get() == plic_) plic_ = nullptr;
        if (slot.device.get() != uart_) continue;
        uart_ = nullptr;
        if (plic_ != nullptr) plic_->disconnect(uart_source_);
    }
    std::erase_if(slots_, goes);
}

void Bus::set_plic_source(uint32_t source, bool is_high) {
    if (plic_ == nullptr) throw Error{"the machine has no PLIC; set plic.enabled=true, or use set_interrupt()"};
    if (source == 0 || source >= Plic::source_count)
        throw Error{fmt::format("the PLIC has no source {}; give one from 1 to {}", source, Plic::source_count - 1)};
    if (uart_ != nullptr && source == uart_source_)
        throw Error{fmt::format("source {} of the PLIC is the UART's; give another, or change uart.interrupt", source)};
    plic_->set_host_level(source, is_high);
}

const Bus::Slot* Bus::find(AddressRange range) const {
    const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) { return slot.range.contains(range); });
    return found == slots_.end() ? nullptr : &*found;
}

uint32_t Bus::interrupt_lines(uint64_t now) const {
    uint32_t lines = host_lines;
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
