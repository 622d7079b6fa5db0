#pragma once

#include "tables/report.hpp"

namespace pzsim::tables {

// Calls work(0) to work(count - 1), as many at once as the request says. Passes on the error of the lowest that fails.
void in_parallel(size_t count, const Request& request, const std::function<void(size_t)>& work);

} // namespace pzsim::tables
