// The parts of RV32 that an ISA string chooses from.
#pragma once

#include <pzsim/extension.h>

namespace pzsim::rv32 {

extern const pz_extension machine_mode; // with Zicsr and Zifencei
extern const pz_extension base;
extern const pz_extension base_beside_compressed;
extern const pz_extension multiply;
extern const pz_extension compressed;

} // namespace pzsim::rv32
