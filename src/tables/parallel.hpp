#pragma once

#include <functional>

namespace pzsim::tables {

// Calls work(0) to work(count - 1), `jobs` at once, or one on each processor for 0. Passes on the error of the lowest
// that fails. `progress` is optional, and is called by one thread at a time.
void in_parallel(size_t count, unsigned jobs, const std::function<void(size_t done, size_t total)>& progress,
                 const std::function<void(size_t)>& work);

} // namespace pzsim::tables
