// ISA strings such as "rv32imac_zba_zkn", as people type them and as ELF files record them.
#pragma once

#include <pzsim/extension.h>

#include <array>
#include <string>
#include <vector>

namespace pzsim::rv32 {

// In the order in which a string names them.
inline constexpr auto extension_names = std::to_array<std::string_view>(
    {"m", "a", "c", "zicond", "zmmul", "zba", "zbb", "zbc", "zbkb", "zbkc", "zbkx", "zbs", "zknd", "zkne", "zknh"});

// These throw std::invalid_argument, with the cure, for a string that starts with "rv32" and goes on wrongly.
std::vector<const pz_extension*> extensions_of(std::string_view isa);
std::string plain_isa(std::string_view isa);
// As the bits of misa.
uint32_t letters_of(std::string_view isa);

} // namespace pzsim::rv32
