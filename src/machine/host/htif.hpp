// Spike's host interface: the guest leaves a request in the 64-bit word `tohost`, and gets replies in `fromhost`.
#pragma once

#include "machine/address_range.hpp"
#include "machine/devices/device.hpp"

#include <deque>

namespace pzsim {

class Archive;
class System;

class Htif {
public:
    // Has the machine watch both words.
    Htif(System& system, uint32_t tohost, std::optional<uint32_t> fromhost);

    // Returns whether the store concerned it.
    bool notice_store(AddressRange stored, uint64_t now);
    // Does what is due, and returns the cycle at which there may be more to do.
    uint64_t catch_up(uint64_t now);

    std::optional<uint32_t> fromhost() const { return fromhost_; }
    uint32_t tohost() const { return tohost_; }
    void archive(const Archive& archive);

private:
    void take_request();
    void proxy_call(uint32_t block);
    void reply(uint64_t command, uint64_t payload);
    void deliver_reply();

    System& system_;
    uint32_t tohost_;
    std::optional<uint32_t> fromhost_;
    uint64_t deadline_ = never;
    uint64_t wanted_letters_ = 0;
    std::deque<uint64_t> replies_; // each waits until the guest has cleared fromhost
};

} // namespace pzsim
