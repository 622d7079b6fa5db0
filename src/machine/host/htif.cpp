#include "machine/host/htif.hpp"

#include "machine/system.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

// A request is whole once its high half is stored, but many programs store only the low half of an exit.
constexpr uint64_t wait_for_high_half = 256;

// Device and command.
enum Request : uint64_t { SystemCall = 0x0000, GetCharacter = 0x0100, PutCharacter = 0x0101 };
constexpr uint64_t payload_mask = (uint64_t{1} << 48) - 1;

} // namespace

void Htif::notice_store(AddressRange stored, uint64_t now) {
    if (stored.overlaps(AddressRange::at(uint64_t{tohost_} + 4, 4))) {
        serve();
    } else if (stored.overlaps(mailbox()) && deadline_ == never) {
        deadline_ = now + wait_for_high_half;
    }
}

void Htif::serve() {
    deadline_ = never;
    const uint64_t request = system_.read_ram(tohost_, 8);
    if (request == 0) return;
    system_.write_ram(tohost_, 8, 0);

    const uint64_t payload = request & payload_mask;
    switch (request >> 48) {
    case SystemCall: payload % 2 == 1 ? system_.exit(int(payload >> 1)) : proxy_call(uint32_t(payload)); break;
    case PutCharacter: system_.print(Stream::Output, std::string(1, char(payload))); break;
    case GetCharacter:
        if (const auto letter = system_.read_console()) reply(request, 0x100U | *letter);
        break;
    default: break; // Spike ignores these too
    }
}

void Htif::proxy_call(uint32_t block) {
    if (!system_.is_ram(AddressRange::at(block, 32))) {
        return system_.stop(StopReason::Fault,
                            fmt::format("it stored 0x{:x} in tohost, which is neither an exit (status << 1 | 1) nor "
                                        "the address of a call in RAM",
                                        block));
    }
    const std::array arguments{system_.read_ram(block + 8, 8), system_.read_ram(block + 16, 8),
                               system_.read_ram(block + 24, 8)};
    system_.write_ram(block, 8, uint64_t(system_.linux_calls.call(system_.read_ram(block, 8), arguments)));
    reply(SystemCall, 1);
}

void Htif::reply(uint64_t request, uint64_t payload) {
    if (fromhost_) system_.write_ram(*fromhost_, 8, (request & ~payload_mask) | payload);
}

} // namespace pzsim
