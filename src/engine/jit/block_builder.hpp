// Strings the nodes of a graph into blocks, and their instructions' micro-ops into one program for each.
#pragma once

#include "engine/jit/range_checker.hpp"
#include "engine/jit/region_builder.hpp"

#include <unordered_set>

namespace pzsim::jit {

// Translated code looks at its budget of cycles about this often, at the least.
constexpr int32_t cycles_between_checks = 256;

// `exact` lists the instructions whose shared range checks have failed too often.
Region build_blocks(Graph graph, PlainMemory& memory, const std::unordered_set<Address>& exact);

} // namespace pzsim::jit
