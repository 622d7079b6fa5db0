// A 16550 on the console. It sends at once and loses no input, whatever the baud rate.
#pragma once

#include "machine/devices/device.hpp"
#include "machine/host/console_input.hpp"

namespace pzsim {

class Uart final : public Device {
public:
    Uart(const Console& console, ConsoleInput& input) : console_(console), input_(input) {}

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) override;
    void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) override;
    std::optional<std::string> why_steady(uint32_t offset, bool is_write) const override;

    bool requests_interrupt(uint64_t now) const;
    // Whether input that is yet to come would make it request one.
    bool awaits_input(uint64_t now) const;
    void archive(const Archive& archive) override;

private:
    // The low bits of the interrupt identification register.
    uint8_t identify(uint64_t now) const;
    bool is_divisor(uint32_t offset) const;

    const Console& console_;
    ConsoleInput& input_;
    std::array<uint8_t, 8> written_{};
    std::array<uint8_t, 2> divisor_{};
    bool reports_empty_ = false;
};

} // namespace pzsim
