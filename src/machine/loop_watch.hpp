// Notices a guest that goes round a loop which can never end.
//
// Now and then, while no interrupt is to come, it has the reference engine step through a few thousand cycles. If the
// registers and memory return to what they were, and nothing from outside was read or written, they always will.
#pragma once

#include "machine/address_range.hpp"

#include <map>
#include <optional>
#include <string>

namespace pzsim {

class Archive;
class System;

class LoopWatch {
public:
    explicit LoopWatch(System& system) : system_(system) {}

    bool is_watching() const { return lap_.has_value(); }
    // Stops the guest if it is back where the watch began.
    void check();
    // Takes the cycle of the next event that the guest can notice. Returns that from which check() is to be called.
    uint64_t plan(uint64_t next_event);

    // The guest's own doings, to be reported while watching.
    void note_outside_world() { saw_outside_ = true; }
    void note_store(AddressRange ram);
    // A read of a device that gives the same each time, with what would change that.
    void note_steady_read(uint32_t address, uint64_t value, std::string_view cure);

    void archive(const Archive& archive);

private:
    struct Lap {
        uint32_t pc;
        uint64_t instructions;
        uint64_t last_cycle;
        std::vector<uint64_t> registers{};
        std::map<uint32_t, uint8_t> overwritten{};
        std::string polling{};
    };

    template <class Visit>
    bool all_registers(Visit visit) const;
    bool is_back() const;
    void give_up();

    static constexpr uint64_t shortest_pause = 1 << 24;

    System& system_;
    std::optional<Lap> lap_;
    bool saw_outside_ = false;
    uint64_t next_start_ = shortest_pause;
};

} // namespace pzsim
