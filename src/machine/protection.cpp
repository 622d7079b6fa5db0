#include "machine/protection.hpp"

#include <algorithm>
#include <utility>

namespace pzsim {
namespace {

constexpr uint32_t pmpcfg0 = 0x3a0;
constexpr uint32_t pmpaddr0 = 0x3b0;

enum Config : uint8_t { MayRead = 1, MayWrite = 2, MayExecute = 4, Mode = 0x18, Locked = 0x80 };
enum Matching : uint8_t { TopOfRange = 0x08, FourBytes = 0x10, PowerOfTwo = 0x18 };

constexpr AddressRange everything{0, address_space_bytes};
constexpr size_t max_known_states = 1024;

} // namespace

uint32_t Protection::read(uint32_t csr) const {
    if (csr >= pmpaddr0) return state_.addresses[csr % max_entries];
    uint32_t value = 0;
    for (unsigned n = 0; n < 4; ++n) value |= uint32_t{state_.configs[(csr - pmpcfg0) % 4 * 4 + n]} << 8 * n;
    return value;
}

void Protection::write(uint32_t csr, uint32_t value, unsigned entry_count) {
    const auto is_open = [&](unsigned entry) { return entry < entry_count && (state_.configs[entry] & Locked) == 0; };
    if (csr >= pmpaddr0) {
        const unsigned entry = csr % max_entries;
        const bool bounds_locked_range =
            entry + 1 < max_entries && (state_.configs[entry + 1] & (Locked | Mode)) == (uint8_t{Locked} | TopOfRange);
        if (is_open(entry) && !bounds_locked_range) state_.addresses[entry] = value;
    } else {
        for (unsigned n = 0; n < 4; ++n, value >>= 8) {
            const unsigned entry = (csr - pmpcfg0) % 4 * 4 + n;
            const uint32_t write_if_readable = (value & MayRead) != 0 ? MayWrite : 0; // write-only is reserved
            if (is_open(entry))
                state_.configs[entry] = uint8_t(value & (write_if_readable | MayRead | MayExecute | Mode | Locked));
        }
    }
    update();
}

void Protection::set_privilege(bool fetches_as_user, bool accesses_as_user) {
    if (has_privilege(fetches_as_user, accesses_as_user)) return;
    state_.fetches_as_user = fetches_as_user;
    state_.accesses_as_user = accesses_as_user;
    update();
}

void Protection::set_fence(AddressRange area, AddressRange open, const ir::RegisterSet& registers) {
    // Rights that were worked out before there was a fence take no account of it.
    if (std::exchange(fenced_, area) != area) known_.clear();
    fenced_registers_ = registers;
    state_.open_begin = open.begin;
    state_.open_end = open.end;
    update();
}

AddressRange Protection::range_of(unsigned entry) const {
    const uint64_t address = state_.addresses[entry];
    switch (state_.configs[entry] & Mode) {
    case TopOfRange:
        return {4 * std::min<uint64_t>(address, entry == 0 ? 0 : state_.addresses[entry - 1]), 4 * address};
    case FourBytes: return AddressRange::at(4 * address, 4);
    case PowerOfTwo: return {4 * (address & (address + 1)), 4 * ((address | (address + 1)) + 1)};
    default: return {};
    }
}

// The entry with the lowest number decides, so they are laid over each other from the last.
AddressSet Protection::allowed(uint8_t right, bool as_user) const {
    AddressSet result;
    if (!as_user) result.insert(everything);
    for (unsigned entry = max_entries; entry-- > 0;) {
        const uint8_t config = state_.configs[entry];
        if ((config & right) != 0 || (!as_user && (config & Locked) == 0)) {
            result.insert(range_of(entry));
        } else {
            result = result.without(AddressSet{range_of(entry)});
        }
    }
    return result.without(AddressSet{fenced_}.without(AddressSet{{state_.open_begin, state_.open_end}}));
}

std::shared_ptr<const Rights> Protection::work_out_rights() {
    Rights rights{allowed(MayRead, state_.accesses_as_user), allowed(MayWrite, state_.accesses_as_user),
                  allowed(MayExecute, state_.fetches_as_user)};
    if (state_.open_begin == state_.open_end) rights.closed_registers = fenced_registers_;
    if (rights.writable.contains(everything) && rights.executable.contains(everything)) return nullptr;
    for (const auto& [state, other] : known_)
        if (other && other->readable == rights.readable && other->writable == rights.writable &&
            other->executable == rights.executable && other->closed_registers == rights.closed_registers)
            return other;
    rights.domain = ++domain_count_;
    return std::make_shared<const Rights>(std::move(rights));
}

void Protection::update() {
    const bool has_lock = std::ranges::any_of(state_.configs, [](uint8_t config) { return (config & Locked) != 0; });
    const bool is_fenced = state_.open_end - state_.open_begin != fenced_.size();
    if (!has_lock && !is_fenced && !state_.fetches_as_user && !state_.accesses_as_user) return rights_.reset();
    if (known_.size() == max_known_states) known_.clear();
    auto entry = known_.find(state_);
    if (entry == known_.end()) entry = known_.emplace(state_, work_out_rights()).first;
    rights_ = entry->second;
}

} // namespace pzsim
