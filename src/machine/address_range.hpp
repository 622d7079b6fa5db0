#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pzsim {

constexpr uint64_t address_space_bytes = uint64_t{1} << 32;

// Guest addresses from `begin` up to, not including, `end`.
struct AddressRange {
    uint64_t begin = 0;
    uint64_t end = 0;

    static constexpr AddressRange at(uint64_t begin, uint64_t size) { return {begin, begin + size}; }
    constexpr uint64_t size() const { return end - begin; }
    constexpr bool contains(AddressRange other) const { return begin <= other.begin && other.end <= end; }
    constexpr bool overlaps(AddressRange other) const { return begin < other.end && other.begin < end; }
    bool operator==(const AddressRange&) const = default;
};

// Sorted ranges. Those that touch are merged.
class AddressSet {
public:
    AddressSet() = default;
    explicit AddressSet(AddressRange range) { insert(range); }

    void insert(AddressRange range);
    const std::vector<AddressRange>& ranges() const { return ranges_; }
    bool contains(AddressRange range) const {
        const AddressRange* found = first_ending_after(range.begin);
        return found != nullptr && found->contains(range);
    }
    bool overlaps(AddressRange range) const {
        const AddressRange* found = first_ending_after(range.begin);
        return found != nullptr && found->overlaps(range);
    }
    AddressSet without(const AddressSet& holes) const;
    AddressSet within(const AddressSet& other) const { return without(without(other)); }
    // Null if there is none.
    const AddressRange* first_ending_after(uint64_t address) const {
        const bool is_short = ranges_.size() <= 4;
        auto found = is_short ? ranges_.begin() : std::ranges::upper_bound(ranges_, address, {}, &AddressRange::end);
        while (found != ranges_.end() && found->end <= address) ++found;
        return found == ranges_.end() ? nullptr : &*found;
    }
    bool operator==(const AddressSet&) const = default;

private:
    std::vector<AddressRange> ranges_;
};

} // namespace pzsim
