#include "support/arena.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace pzsim {

void Arena::grow(size_t least_bytes) {
    constexpr size_t smallest_chunk = 4 << 10;
    constexpr size_t largest_chunk = 256 << 10;
    constexpr int populate = 23; // MADV_POPULATE_WRITE, which older headers lack
    const size_t size = std::max(least_bytes, std::clamp(bytes_, smallest_chunk, largest_chunk));
    rest_ = {chunks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    bytes_ += size;
    // One call is several times as quick as a fault for each page. Nothing changes if the host declines.
    if (size >= largest_chunk) madvise(rest_.data() - uintptr_t(rest_.data()) % smallest_chunk, size, populate);
}

} // namespace pzsim
