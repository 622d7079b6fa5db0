// What says which machine a checkpoint belongs to: its settings, its address map and its firmware.
#pragma once

#include "machine/checkpoint/saved_state.hpp"
#include "machine/elf_image.hpp"
#include "machine/system.hpp"

namespace pzsim {

// `image` is null if no firmware is loaded.
void save_identity(const System& system, const ElfImage* image, SavedState& state);
// Throws Error, naming the first difference.
void check_identity(const System& system, const ElfImage* image, const SavedState& state);
// The text of a machine file with the saved settings.
std::string saved_machine_file(const SavedState& state);

} // namespace pzsim
