#include "engine/reference/trap_text.hpp"

#include <fmt/core.h>

namespace pzsim {

std::string describe_trap(const MachineSpec& spec, Trap trap) {
    const auto unmapped = [&](std::string_view access) {
        return fmt::format("{} 0x{:08x}, where machine {} has no memory; check the pointer, or add memory there with "
                           "--set memory.extra.base=ADDRESS --set memory.extra.size=SIZE",
                           access, trap.detail, spec.name);
    };
    const auto misaligned = [&](std::string_view access) {
        return fmt::format("{} the misaligned address 0x{:08x}; align it", access, trap.detail);
    };
    switch (trap.kind) {
    case PZ_TRAP_ILLEGAL_INSTRUCTION:
        return fmt::format("0x{:x} is an illegal instruction on machine {}; check that this is code, and that it was "
                           "built for this machine's core.isa and extensions",
                           trap.detail, spec.name);
    case PZ_TRAP_BREAKPOINT: return "a breakpoint with no trap handler; __builtin_trap() is one";
    case PZ_TRAP_SYSTEM_CALL: return "a system call with no trap handler; install one";
    case PZ_TRAP_FETCH_FAULT: return unmapped("a jump to");
    case PZ_TRAP_LOAD_FAULT: return unmapped("a load from");
    case PZ_TRAP_STORE_FAULT: return unmapped("a store to");
    case PZ_TRAP_MISALIGNED_FETCH: return misaligned("a jump to");
    case PZ_TRAP_MISALIGNED_LOAD: return misaligned("a load from");
    case PZ_TRAP_MISALIGNED_STORE: return misaligned("a store to");
    default: return fmt::format("interrupt {} with no trap handler; install one before enabling it", trap.detail);
    }
}

} // namespace pzsim
