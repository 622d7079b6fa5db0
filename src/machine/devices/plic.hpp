// RISC-V's platform-level interrupt controller, with level-triggered sources and one context: machine mode.
#pragma once

#include "machine/devices/device.hpp"

#include <array>
#include <functional>
#include <map>

namespace pzsim {

class Plic final : public Device {
public:
    static constexpr uint32_t source_count = 128; // source 0 does not exist
    static constexpr uint32_t external_line = 1U << 11;
    using Level = std::function<bool(uint64_t now)>;

    void connect(uint32_t source, Level level) { levels_[source] = std::move(level); }
    void disconnect(uint32_t source) { levels_.erase(source); }
    void set_host_level(uint32_t source, bool is_high);
    // Whether a request from the source would reach the hart.
    bool passes(uint32_t source) const;

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) override;
    void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) override;
    uint32_t interrupt_lines(uint64_t now) const override;
    void archive(const Archive& archive) override;

private:
    bool is_enabled(uint32_t source) const { return (enables_[source / 32] >> source % 32 & 1) != 0; }
    // Of the pending, enabled sources; 0 if there is none.
    uint32_t most_urgent(uint64_t now) const;

    std::map<uint32_t, Level> levels_;
    std::array<uint8_t, source_count> priorities_{};
    std::array<bool, source_count> claimed_{};
    std::array<bool, source_count> host_levels_{};
    std::array<uint32_t, source_count / 32> enables_{};
    uint8_t threshold_ = 0;
};

} // namespace pzsim
