#pragma once

#include "machine/elf_image.hpp"

namespace pzsim {

// A machine file with the firmware's ISA, memory for its segments and its stack, and a stub for each page of other
// addresses that its code uses as constants.
std::string draft_machine_file(const ElfImage& image);

} // namespace pzsim
