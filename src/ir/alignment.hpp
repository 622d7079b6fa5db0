#pragma once

#include "ir/micro_op.hpp"

#include <algorithm>
#include <bit>

namespace pzsim::ir {

// What an access of that size is expected to have. Wider ones move whole words.
constexpr uint32_t alignment_of(uint32_t bytes) {
    return std::min(std::bit_floor(bytes), 4U);
}

// The same program for a core whose misaligned accesses trap.
Program with_alignment_traps(Ops program);

} // namespace pzsim::ir
