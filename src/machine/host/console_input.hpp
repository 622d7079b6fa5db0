// The console's input, which the host calls and the UART share. It looks at most one byte ahead.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

class Archive;

class ConsoleInput {
public:
    // While none has come, the host is asked again after this many cycles.
    static constexpr uint64_t retry_cycles = 20'000;

    explicit ConsoleInput(const Console& console) : console_(console) {}

    // Never waits.
    bool is_ready(uint64_t now);
    bool has_ended() const { return has_ended_; }
    // For a new console.
    void reopen() { has_ended_ = false; }

    // These wait for some input, or for its end.
    void wait();
    std::optional<uint8_t> take();
    size_t read(std::span<char> buffer);

    void archive(const Archive& archive);

private:
    const Console& console_;
    std::optional<uint8_t> ahead_;
    bool has_ended_ = false;
    uint64_t next_try_ = 0;
};

} // namespace pzsim
