#pragma once

#include "machine/elf_image.hpp"
#include "machine/machine_spec.hpp"

namespace pzsim {

// Disassembles the executable sections, a line at a time.
void list_code(const MachineSpec& spec, const ElfImage& image, const std::function<void(std::string_view)>& line);

} // namespace pzsim
