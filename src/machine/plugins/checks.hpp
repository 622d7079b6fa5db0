// Finds the mistakes in extensions that their compiler can't, before any guest runs. All throw Error.
#pragma once

#include "ir/instruction_set.hpp"

struct pz_plugin;

namespace pzsim {

// Each record by itself.
void check_records(const pz_plugin& plugin);

// The units of a machine's extensions: each has a name of its own, and instructions name only those.
void check_units(const std::vector<const pz_extension*>& extensions);

// The instructions of `added` within the set: the core can decode them, and their semantics keep the builder's rules.
void check_instructions(const ir::InstructionSet& set, const std::vector<const pz_extension*>& added);

} // namespace pzsim
