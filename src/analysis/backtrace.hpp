#pragma once

#include "analysis/source_map.hpp"
#include "machine/system.hpp"

namespace pzsim {

// The calls that led to a point, innermost first and inlined ones included. A caller's `pc` is its return address, and
// its line is that of the call. It follows DWARF's frame rules, or else reads each function's prologue.
std::vector<CodePlace> backtrace(const System& system, const SourceMap& sources, CallState state);

} // namespace pzsim
