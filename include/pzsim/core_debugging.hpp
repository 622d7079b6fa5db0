// What debuggers and logs must know about a base core.
#pragma once

#include <pzsim/core.hpp>

namespace pzsim {

struct ControlRegister {
    uint32_t number;
    std::string name;
    uop::U32 (*read)(const uop::Builder& b);
};

struct CoreDebugging {
    // As in GDB's target descriptions. Both are "" if GDB takes none for this core.
    std::string_view gdb_architecture, gdb_feature;
    // Those that GDB expects after the general ones, in its order. The core need not have them all.
    std::span<const std::string_view> gdb_registers;
    std::string_view gdb_pc;
    // The others that are worth showing.
    std::span<const std::string_view> further_registers{};
    // What Spike's commit log lists as written by an instruction, by rising number.
    std::vector<ControlRegister> (*logged_controls)(uint32_t word) = nullptr;
    // Such a store has the result 0 if it succeeds. Its record also shows a load, and a store in any case.
    bool (*is_conditional_store)(uint32_t word) = nullptr;
};

} // namespace pzsim
