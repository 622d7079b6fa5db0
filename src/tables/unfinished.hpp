#pragma once

#include <pzsim/error.hpp>

#include <string>

namespace pzsim::tables {

// A kernel ran into the cycle limit, or else faulted, got stuck or gave up.
struct Unfinished : Error {
    Unfinished(const std::string& message, bool at_limit) : Error{message}, hit_limit(at_limit) {}

    bool hit_limit;
};

} // namespace pzsim::tables
