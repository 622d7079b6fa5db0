// Room beside the guest's memory for what an analysis knows about each byte. It has several planes, each as large as
// the address space, and takes host memory only where it is written.
#pragma once

#include "machine/address_range.hpp"
#include "support/mapping.hpp"

namespace pzsim {

class ShadowMemory {
public:
    static constexpr size_t plane_count = 5;
    static constexpr size_t counter_count = 1 << 24;

    // Every address reads as 0 at first, so translated code may read before it has checked an address. Only those of
    // RAM can be written.
    explicit ShadowMemory(const AddressSet& ram) {
        mapping_.open(0, total_bytes, Mapping::Access::Read);
        mapping_.open(0, counter_bytes, Mapping::Access::ReadWrite);
        for (size_t n = 0; n < plane_count; ++n)
            for (const AddressRange& range : ram.ranges())
                mapping_.open(offset_of(n) + range.begin, range.size(), Mapping::Access::ReadWrite);
    }

    uint8_t* plane(size_t number) const { return mapping_.data() + offset_of(number); }
    uint64_t* counters() const { return reinterpret_cast<uint64_t*>(mapping_.data()); }

private:
    static constexpr size_t counter_bytes = 8 * counter_count;
    // The gap takes offsets past either end. Its odd size keeps the planes out of each other's host cache sets.
    static constexpr size_t gap_bytes = 65536 + 704;
    static constexpr size_t total_bytes =
        counter_bytes + (plane_count + 1) * gap_bytes + plane_count * address_space_bytes;

    static size_t offset_of(size_t plane) {
        return counter_bytes + gap_bytes + plane * (address_space_bytes + gap_bytes);
    }

    Mapping mapping_{total_bytes};
};

} // namespace pzsim
