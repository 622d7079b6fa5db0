// Keeps one task's scratchpad and zone registers from the others, by the policy that zone.guard names.
//
// It decides what is closed to the running task; Protection then refuses it, on both engines.
#pragma once

#include "machine/guard_spec.hpp"

#include <map>

namespace pzsim {

class Archive;
class System;

class ZoneGuard {
public:
    explicit ZoneGuard(System& system);

    // These return false, and do nothing, in user mode.
    bool set_task(uint32_t task);
    bool set_owner(uint32_t task);
    void set_user_mode(bool is_user);
    bool is_user_mode() const { return is_user_; }

    // Whether the running task may not use some of the range.
    bool closes(AddressRange range) const;
    // Call it before a trap is entered, which changes the mode.
    void note_trap(pz_trap kind, uint32_t detail);
    // The cause and the cure, if the guard raised this trap lately; else "".
    std::string explain(pz_trap kind, uint32_t detail) const;

    void archive(const Archive& archive);

private:
    struct Refusal {
        pz_trap kind = PZ_TRAP_COUNT;
        uint32_t detail = 0;
        std::string text;
    };

    AddressRange open_range() const;
    void apply() const;
    void erase();
    void swap_registers(uint32_t next_task);
    std::vector<uint64_t> exchange_registers(const std::vector<uint64_t>& values) const;
    void archive_registers(const Archive& archive, std::vector<uint64_t>& values) const;
    void hold_port(uint64_t bits) const;
    std::string why_closed() const;
    std::string describe(pz_trap kind, uint32_t detail) const;

    System& system_;
    const GuardSpec& spec_;
    uint32_t task_ = 0;
    uint32_t owner_ = 0;
    bool has_tasks_ = false;
    bool is_user_ = false;
    std::map<uint32_t, std::vector<uint64_t>> saved_registers_;
    std::array<Refusal, 2> refusals_; // a fault, and then another in its handler
};

} // namespace pzsim
