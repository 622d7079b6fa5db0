// A machine's registers as GDB numbers them.
#pragma once

#include "machine/machine_spec.hpp"

namespace pzsim::gdb {

struct Register {
    enum class Kind { Plain, Pc, Missing };

    std::string name;
    unsigned bytes; // 4, or a multiple of 8
    Kind kind;
};

struct RegisterList {
    explicit RegisterList(const MachineSpec& spec);

    // Those that GDB expects of the core, then its further ones, then those of the extensions.
    std::vector<Register> all;
    size_t expected = 0;
    std::string target_description; // "" if GDB takes none for this core
};

} // namespace pzsim::gdb
