// The saved contents of all memory that the guest can write. Pages of zeros are left out.
#pragma once

#include "machine/checkpoint/saved_state.hpp"
#include "machine/system.hpp"

namespace pzsim {

void save_contents(const System& system, SavedState& state);
// Throws Error unless restore_contents() can take them.
void check_contents(const System& system, const SavedState& state);
void restore_contents(System& system, const SavedState& state);

} // namespace pzsim
