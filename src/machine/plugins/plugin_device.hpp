// A plug-in's device in one machine, with that machine's copy of its state.
#pragma once

#include "machine/checkpoint/archive.hpp"
#include "machine/system.hpp"

#include <pzsim/plugin.h>

namespace pzsim {

class PluginDevice final : public Device {
public:
    PluginDevice(const pz_device& record, System& system)
        : record_(record), system_(system), state_((record.state_bytes + 7) / 8) {}

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) override {
        return serve({now, offset, bytes, false, 0, 0});
    }
    void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) override {
        serve({now, offset, bytes, true, value, 0});
    }
    bool may_change_events(bool /*is_write*/) const override { return record_.interrupt_lines != nullptr; }
    uint32_t interrupt_lines(uint64_t now) const override {
        if (record_.interrupt_lines == nullptr) return 0;
        return record_.interrupt_lines(state_.data(), now) & system_.spec.core().interrupt_lines;
    }
    uint64_t next_event(uint32_t /*lines*/, uint64_t now) const override {
        return record_.next_event == nullptr ? never : std::max(now + 1, record_.next_event(state_.data(), now));
    }
    void archive(const Archive& archive) override { archive.numbers("state", state_); }

private:
    uint64_t serve(pz_device_access access) {
        const uint64_t lanes = UINT64_MAX >> (64 - 8 * access.bytes);
        access.value &= lanes;
        system_.host.has_bus_error = !record_.access(state_.data(), &access);
        system_.hart.wait_states += access.wait_states;
        return access.value & lanes;
    }

    const pz_device& record_;
    System& system_;
    std::vector<uint64_t> state_;
};

} // namespace pzsim
