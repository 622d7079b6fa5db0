#include "machine/devices/clint.hpp"

namespace pzsim {
namespace {

constexpr uint32_t msip = 0;
constexpr uint32_t mtimecmp = 0x4000;
constexpr uint32_t mtime = 0xbff8;

constexpr uint32_t software_line = 1U << 3;
constexpr uint32_t timer_line = 1U << 7;

uint64_t lanes(uint32_t offset, unsigned bytes) {
    return UINT64_MAX >> (64 - 8 * bytes) << offset % 8 * 8;
}

} // namespace

uint64_t Clint::whole_register(uint32_t offset, uint64_t now) const {
    switch (offset & ~7U) {
    case msip: return software_interrupt_ ? 1 : 0;
    case mtimecmp: return deadline_;
    case mtime: return time(now);
    default: return 0;
    }
}

uint64_t Clint::read(uint32_t offset, unsigned bytes, uint64_t now) {
    return (whole_register(offset, now) & lanes(offset, bytes)) >> offset % 8 * 8;
}

void Clint::write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) {
    const uint64_t mask = lanes(offset, bytes);
    const uint64_t merged = (whole_register(offset, now) & ~mask) | (value << offset % 8 * 8 & mask);
    switch (offset & ~7U) {
    case msip: software_interrupt_ = (merged & 1) != 0; break;
    case mtimecmp: deadline_ = merged; break;
    case mtime: time_offset_ += merged - time(now); break;
    default: break;
    }
}

uint32_t Clint::interrupt_lines(uint64_t now) const {
    return (software_interrupt_ ? software_line : 0) | (time(now) >= deadline_ ? timer_line : 0);
}

uint64_t Clint::next_event(uint32_t lines, uint64_t now) const {
    if ((lines & timer_line) == 0 || time(now) >= deadline_) return never;
    // Firmware disarms the timer with a deadline centuries away.
    const uint64_t ticks_left = deadline_ - time(now);
    if (ticks_left > (uint64_t{1} << 60) / cycles_per_tick_) return never;
    return (now / cycles_per_tick_ + ticks_left) * cycles_per_tick_;
}

} // namespace pzsim
