// The parts of RV32 that an ISA string chooses from. Instructions that two extensions share are a part of their own.
#pragma once

#include <pzsim/extension.h>

namespace pzsim::rv32 {

extern const pz_extension machine_mode; // with Zicsr and Zifencei
extern const pz_extension base;
extern const pz_extension base_beside_compressed;
extern const pz_extension multiply;
extern const pz_extension divide;
extern const pz_extension compressed;
extern const pz_extension atomics;

extern const pz_extension address_generation;
extern const pz_extension basic_bits;
extern const pz_extension zero_extend_half; // a special case of `pack`
extern const pz_extension logic_and_rotation;
extern const pz_extension single_bits;
extern const pz_extension conditional_zero;

extern const pz_extension packing;
extern const pz_extension carryless_multiply;
extern const pz_extension carryless_reversed;
extern const pz_extension crossbar;
extern const pz_extension aes_encryption;
extern const pz_extension aes_decryption;
extern const pz_extension sha2;

} // namespace pzsim::rv32
