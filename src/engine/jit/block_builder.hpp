// Strings the nodes of a graph into blocks, and their instructions' micro-ops into one program for each.
#pragma once

#include "engine/jit/range_checker.hpp"
#include "engine/jit/region_builder.hpp"

#include <unordered_set>

namespace pzsim::jit {

// `exact` lists the instructions whose shared range checks have failed too often. A block ends after about `spacing`
// cycles, and with 0 after each node.
Region build_blocks(Graph graph, PlainMemory& memory, const std::unordered_set<Address>& exact, int32_t spacing);

} // namespace pzsim::jit
