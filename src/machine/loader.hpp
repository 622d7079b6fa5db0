#pragma once

#include "machine/elf_image.hpp"
#include "machine/system.hpp"

namespace pzsim {

// Throws Error if the machine has another core than the file was built for.
void check_core(const MachineSpec& spec, const ElfImage& image);

// Puts a program in memory and readies the hart and the host calls for it. If it throws, nothing has changed.
void load_program(System& system, const ElfImage& image);
// The part of that which a reset repeats: all but copying the segments.
void start_program(System& system, const ElfImage& image);

} // namespace pzsim
