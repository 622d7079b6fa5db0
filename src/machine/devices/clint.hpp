// RISC-V's core-local interruptor: the software interrupt and the timer.
#pragma once

#include "machine/devices/device.hpp"

namespace pzsim {

class Clint final : public Device {
public:
    explicit Clint(uint32_t cycles_per_tick) : cycles_per_tick_(cycles_per_tick) {}

    uint64_t time(uint64_t now) const { return now / cycles_per_tick_ + time_offset_; }

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) override;
    void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) override;
    bool may_change_events(bool is_write) const override { return is_write; }
    bool is_self_contained() const override { return true; }
    uint32_t interrupt_lines(uint64_t now) const override;
    uint64_t next_event(uint32_t lines, uint64_t now) const override;
    void archive(const Archive& archive) override;

private:
    uint64_t whole_register(uint32_t offset, uint64_t now) const;

    uint32_t cycles_per_tick_;
    uint64_t time_offset_ = 0;
    uint64_t deadline_ = never;
    bool software_interrupt_ = false;
};

} // namespace pzsim
