#pragma once

#include "engine/profile/call_tree.hpp"
#include "machine/code_cache.hpp"

#include <map>

namespace pzsim::profile {

// The code from the target of a backward jump up to that jump.
struct FoundLoop {
    Address first, last;
    Counts self{}; // without the loops in it
};

std::optional<FoundLoop> find_hottest_loop(const std::map<Address, Counts>& instructions, const FunctionMap& functions,
                                           const Core& core, CodeCache& code);

} // namespace pzsim::profile
