// Says where functions begin, also in assembly without sizes and in stripped files.
#pragma once

#include "machine/elf_image.hpp"
#include "machine/machine_spec.hpp"

namespace pzsim::profile {

// By entry, from address 0 on. Code that no symbol covers has an empty name.
using FunctionNames = std::map<Address, std::string>;

// A symbol with a size is a function. In the code between those, a function begins wherever a call leads, and at each
// label that no branch and no return leads to.
FunctionNames find_functions(const MachineSpec& spec, const ElfImage& image);

} // namespace pzsim::profile
