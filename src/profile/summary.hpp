// Turns a ledger's numbers into the Profile of the library.
#pragma once

#include "analysis/source_map.hpp"
#include "engine/profile/ledger.hpp"
#include "profile/function_table.hpp"

#include <pzsim/profile.hpp>

namespace pzsim::profile {

// All but the hottest loop's rows. The ledger's functions are those of `names`.
Profile summarise(const Ledger& ledger, const FunctionNames& names, System& system, const SourceMap& sources);

} // namespace pzsim::profile
