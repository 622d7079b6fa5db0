// Cuts the address space into functions: each reaches from its entry to the next.
#pragma once

#include "machine/address_range.hpp"

#include <pzsim/pzsim.hpp>

#include <algorithm>

namespace pzsim::profile {

using FunctionId = uint32_t;

class FunctionMap {
public:
    // The entries rise, from 0.
    explicit FunctionMap(std::vector<Address> entries) : entries_(std::move(entries)) {}

    size_t size() const { return entries_.size(); }
    FunctionId at(Address pc) const {
        if (!holds(recent_, pc)) recent_ = FunctionId(std::ranges::upper_bound(entries_, pc) - entries_.begin() - 1);
        return recent_;
    }
    bool is_entry(Address pc) const { return entries_[at(pc)] == pc; }
    AddressRange range(FunctionId function) const {
        return {entries_[function], function + 1 < size() ? entries_[function + 1] : address_space_bytes};
    }
    bool holds(FunctionId function, Address pc) const { return range(function).contains(AddressRange::at(pc, 1)); }

private:
    std::vector<Address> entries_;
    mutable FunctionId recent_ = 0;
};

} // namespace pzsim::profile
