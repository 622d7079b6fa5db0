#include "machine/devices/uart.hpp"

namespace pzsim {
namespace {

// A write to Identity goes to the FIFO control register.
enum Register : uint32_t { Data, Enables, Identity, LineControl, ModemControl, LineStatus, ModemStatus, Scratch };
enum Enable : uint8_t { OnReceived = 1, OnEmpty = 2 };
enum Cause : uint8_t { NoCause = 1, Empty = 2, Received = 4 };

constexpr uint8_t divisor_access = 0x80;
constexpr uint8_t fifos_are_on = 0xc0;
constexpr uint8_t transmitter_is_empty = 0x60;
constexpr uint8_t peer_is_ready = 0xb0;

} // namespace

bool Uart::is_divisor(uint32_t offset) const {
    return offset <= Enables && (written_[LineControl] & divisor_access) != 0;
}

uint8_t Uart::identify(uint64_t now) const {
    if ((written_[Enables] & OnReceived) != 0 && input_.is_ready(now)) return Received;
    return (written_[Enables] & OnEmpty) != 0 && reports_empty_ ? Empty : NoCause;
}

uint64_t Uart::read(uint32_t offset, unsigned /*bytes*/, uint64_t now) {
    offset %= written_.size();
    if (is_divisor(offset)) return divisor_[offset];
    switch (offset) {
    case Data: return input_.is_ready(now) ? *input_.take() : 0;
    case Enables: return written_[Enables] & 0x0f;
    case Identity: {
        const uint8_t cause = identify(now);
        if (cause == Empty) reports_empty_ = false;
        return cause | ((written_[Identity] & 1) != 0 ? fifos_are_on : 0);
    }
    case LineStatus: return transmitter_is_empty | (input_.is_ready(now) ? 1 : 0);
    case ModemStatus: return peer_is_ready;
    default: return written_[offset];
    }
}

void Uart::write(uint32_t offset, unsigned /*bytes*/, uint64_t value, uint64_t /*now*/) {
    offset %= written_.size();
    if (is_divisor(offset)) {
        divisor_[offset] = uint8_t(value);
        return;
    }
    if (offset == Data && console_.output) console_.output(std::string(1, char(value)));
    if (offset == Data || (offset == Enables && (value & ~written_[Enables] & OnEmpty) != 0)) reports_empty_ = true;
    written_[offset] = uint8_t(value);
}

std::optional<std::string> Uart::why_steady(uint32_t offset, bool is_write) const {
    if (is_write || offset != LineStatus || !input_.has_ended()) return std::nullopt;
    return "the UART's input has ended, so give it more on stdin, or end the run with --stop-at SYMBOL";
}

bool Uart::requests_interrupt(uint64_t now) const {
    return identify(now) != NoCause;
}

bool Uart::awaits_input(uint64_t now) const {
    return (written_[Enables] & OnReceived) != 0 && !input_.is_ready(now) && !input_.has_ended();
}

} // namespace pzsim
