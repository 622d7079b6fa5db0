// Spike's host interface: the guest leaves a request in the 64-bit word `tohost`, and gets replies in `fromhost`.
#pragma once

#include "machine/address_range.hpp"
#include "machine/devices/device.hpp"

#include <optional>

namespace pzsim {

class System;

class Htif {
public:
    Htif(System& system, uint32_t tohost, std::optional<uint32_t> fromhost)
        : system_(system), tohost_(tohost), fromhost_(fromhost) {}

    AddressRange mailbox() const { return AddressRange::at(tohost_, 8); }
    void notice_store(AddressRange stored, uint64_t now);
    uint64_t next_event() const { return deadline_; }
    void serve();

private:
    void proxy_call(uint32_t block);
    void reply(uint64_t request, uint64_t payload);

    System& system_;
    uint32_t tohost_;
    std::optional<uint32_t> fromhost_;
    uint64_t deadline_ = never;
};

} // namespace pzsim
