#pragma once

#include "engine/jit/region.hpp"
#include "ir/register_map.hpp"

namespace pzsim::jit {

// A map that serves block after block: clearing it costs nothing. Its entries are in the order of their coming.
template <class Value>
class SlotMap {
public:
    struct Entry {
        Slot slot;
        Value value;
    };

    const Value* find(Slot slot) const {
        const size_t position = positions_[slot.offset / 4];
        return position < entries_.size() && entries_[position].slot == slot ? &entries_[position].value : nullptr;
    }
    Value* find(Slot slot) { return const_cast<Value*>(std::as_const(*this).find(slot)); }
    // Gives the slot's value, and whether it is `first`, which has just been added.
    std::pair<Value&, bool> add(Slot slot, const Value& first) {
        if (Value* known = find(slot)) return {*known, false};
        positions_[slot.offset / 4] = uint16_t(entries_.size());
        return {entries_.emplace_back(Entry{slot, first}).value, true};
    }
    void set(Slot slot, const Value& value) { add(slot, value).first = value; }
    void clear() { entries_.clear(); }

    std::span<Entry> entries() { return entries_; }
    std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
    std::array<uint16_t, ir::state_bytes / 4> positions_{}; // those of other slots are left over
};

} // namespace pzsim::jit
