// RISC-V's physical memory protection and the zone's guard, turned into what the hart may use at present.
//
// Rights hold byte by byte, with a grain of four. So only a misaligned access can span two entries, and the
// specification lets such an access be checked in parts.
#pragma once

#include "ir/register_map.hpp"
#include "machine/address_range.hpp"

#include <array>
#include <map>
#include <memory>

namespace pzsim {

class Archive;

struct Rights {
    AddressSet readable, writable, executable;
    ir::RegisterSet closed_registers{};
    // Above 0, and never given to other rights. Equal rights mostly get the same one, so that translated code survives
    // a switch of tasks.
    uint64_t domain = 0;
};

class Protection {
public:
    uint32_t read(uint32_t csr) const;
    void write(uint32_t csr, uint32_t value, unsigned entry_count);
    void set_privilege(bool fetches_as_user, bool accesses_as_user);
    bool has_privilege(bool fetches_as_user, bool accesses_as_user) const {
        return state_.fetches_as_user == fetches_as_user && state_.accesses_as_user == accesses_as_user;
    }
    // Closes all of `area` but `open`, and the registers too if that is empty. Only `open` may differ between calls.
    void set_fence(AddressRange area, AddressRange open, const ir::RegisterSet& registers);

    // Null while nothing is forbidden.
    const Rights* rights() const { return rights_.get(); }
    uint64_t domain() const { return rights_ == nullptr ? 0 : rights_->domain; }
    bool allows(AddressSet Rights::*right, AddressRange range) const {
        return rights_ == nullptr || (*rights_.*right).contains(range);
    }
    bool is_in_user_mode() const { return state_.fetches_as_user; }
    bool has_ever_restricted() const { return domain_count_ > 0; }

    void archive(const Archive& archive);

private:
    static constexpr unsigned max_entries = 16;
    struct State {
        std::array<uint32_t, max_entries> addresses{};
        std::array<uint8_t, max_entries> configs{};
        bool fetches_as_user = false;
        bool accesses_as_user = false;
        uint64_t open_begin = 0, open_end = 0;
        auto operator<=>(const State&) const = default; // NOLINT(modernize-use-nullptr): it takes a 0 for a pointer
    };

    AddressRange range_of(unsigned entry) const;
    AddressSet allowed(uint8_t right, bool as_user) const;
    std::shared_ptr<const Rights> work_out_rights();
    void update();

    State state_;
    AddressRange fenced_;
    ir::RegisterSet fenced_registers_;
    std::shared_ptr<const Rights> rights_;
    std::map<State, std::shared_ptr<const Rights>> known_;
    uint64_t domain_count_ = 0;
};

} // namespace pzsim
