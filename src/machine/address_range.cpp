#include "machine/address_range.hpp"

namespace pzsim {

void AddressSet::insert(AddressRange range) {
    if (range.size() == 0) return;
    const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &AddressRange::end);
    const auto last = std::ranges::upper_bound(ranges_, range.end, {}, &AddressRange::begin);
    if (first != last) range = {std::min(range.begin, first->begin), std::max(range.end, std::prev(last)->end)};
    ranges_.insert(ranges_.erase(first, last), range);
}

AddressSet AddressSet::without(const AddressSet& holes) const {
    AddressSet result;
    for (AddressRange rest : ranges_) {
        for (const AddressRange& hole : holes.ranges_) {
            if (!rest.overlaps(hole)) continue;
            result.insert({rest.begin, std::max(rest.begin, hole.begin)});
            rest.begin = std::min(rest.end, hole.end);
        }
        result.insert(rest);
    }
    return result;
}

} // namespace pzsim
