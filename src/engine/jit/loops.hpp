#pragma once

#include "engine/jit/region_builder.hpp"

namespace pzsim::jit {

struct Layout {
    std::vector<int> order; // of the nodes: each after those that lead to it, loops aside, and likely paths unbroken
    std::vector<uint16_t> ways_in; // of each node
    std::vector<Loop> loops;
};

// Also gives each node its innermost loop.
Layout lay_out(Graph& graph);

} // namespace pzsim::jit
