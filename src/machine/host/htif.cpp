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

constexpr size_t max_replies = 1024; // a guest that never reads them needs no more

} // namespace

Htif::Htif(System& system, uint32_t tohost, std::optional<uint32_t> fromhost)
    : system_(system), tohost_(tohost), fromhost_(fromhost) {
    system.memory.watch(AddressRange::at(tohost, 8));
    if (fromhost) system.memory.watch(AddressRange::at(*fromhost, 8));
}

bool Htif::notice_store(AddressRange stored, uint64_t now) {
    if (stored.overlaps(AddressRange::at(uint64_t{tohost_} + 4, 4))) {
        take_request();
    } else if (stored.overlaps(AddressRange::at(tohost_, 4))) {
        deadline_ = std::min(deadline_, now + wait_for_high_half);
    } else if (!fromhost_ || !stored.overlaps(AddressRange::at(*fromhost_, 8))) {
        return false;
    }
    return true;
}

uint64_t Htif::catch_up(uint64_t now) {
    if (now >= deadline_) take_request();
    if (wanted_letters_ > 0 && system_.input.is_ready(now)) {
        --wanted_letters_;
        reply(GetCharacter, 0x100U | *system_.input.take());
    }
    deliver_reply();
    const bool awaits_input = wanted_letters_ > 0 && !system_.input.has_ended();
    return std::min(deadline_, awaits_input ? now + ConsoleInput::retry_cycles : never);
}

void Htif::take_request() {
    deadline_ = never;
    const uint64_t request = system_.read_ram(tohost_, 8);
    if (request == 0) return;
    system_.write_ram(tohost_, 8, 0);

    const uint64_t payload = request & payload_mask;
    switch (request >> 48) {
    case SystemCall: payload % 2 == 1 ? system_.exit(int(payload >> 1)) : proxy_call(uint32_t(payload)); break;
    case PutCharacter: system_.print(Stream::Output, std::string(1, char(payload))); break;
    case GetCharacter: ++wanted_letters_; break;
    default: break; // Spike ignores these too
    }
}

void Htif::proxy_call(uint32_t block) {
    if (!system_.is_open_ram(AddressRange::at(block, 32))) {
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

void Htif::reply(uint64_t command, uint64_t payload) {
    if (replies_.size() < max_replies) replies_.push_back(command << 48 | payload);
}

void Htif::deliver_reply() {
    if (replies_.empty() || !fromhost_ || system_.read_ram(*fromhost_, 8) != 0) return;
    system_.write_ram(*fromhost_, 8, replies_.front());
    replies_.pop_front();
}

} // namespace pzsim
