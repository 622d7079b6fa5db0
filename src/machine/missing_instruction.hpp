#pragma once

#include "machine/machine_spec.hpp"

namespace pzsim {

// Names an instruction that was illegal, with the setting that would enable it or another cure.
std::string describe_illegal_instruction(const MachineSpec& spec, uint32_t word, Address pc);

} // namespace pzsim
