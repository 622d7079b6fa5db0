#include "machine/trap_text.hpp"

#include "machine/missing_instruction.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pzsim {

std::string describe_trap(const System& system, Trap trap, Address pc) {
    if (std::string refusal = system.guard.explain(trap.kind, trap.detail); !refusal.empty()) return refusal;
    const auto unmapped = [&](std::string_view access) {
        const auto word = AddressRange::at(trap.detail, 4);
        if (system.protection.has_ever_restricted() && (system.is_ram(word) || system.bus.find(word) != nullptr)) {
            return fmt::format("{} 0x{:08x}, which PMP forbids; add an entry that allows it, or run with --set "
                               "core.pmp_entries=0 for a chip that has no PMP",
                               access, trap.detail);
        }
        const std::string problem = fmt::format("{} 0x{:08x}, where machine {} has no memory; check the pointer",
                                                access, trap.detail, system.spec.name);
        constexpr uint32_t page = 4096;
        if (trap.detail < page) return problem + ", which may be null";
        return fmt::format(
            "{0}. For a chip's registers, add --set stub.at_{1:x}.base=0x{1:x} --set stub.at_{1:x}.size=4KiB; for "
            "memory, the same with memory.at_{1:x}. 'pzsim machines --from FIRMWARE' drafts a whole machine file",
            problem, trap.detail / page * page);
    };
    const auto misaligned = [&](std::string_view access) {
        return fmt::format("{} the misaligned address 0x{:08x}; align it", access, trap.detail);
    };
    switch (trap.kind) {
    case PZ_TRAP_ILLEGAL_INSTRUCTION: return describe_illegal_instruction(system.spec, trap.detail, pc);
    case PZ_TRAP_BREAKPOINT: return "a breakpoint with no trap handler; __builtin_trap() is one";
    case PZ_TRAP_SYSTEM_CALL: return "a system call with no trap handler; install one";
    case PZ_TRAP_FETCH_FAULT: return unmapped("a jump to");
    case PZ_TRAP_LOAD_FAULT: return unmapped("a load from");
    case PZ_TRAP_STORE_FAULT: return unmapped("a store to");
    case PZ_TRAP_MISALIGNED_FETCH:
        // Compressed code often jumps to such an address before it runs a compressed instruction.
        if (trap.detail % 4 != 2 || std::ranges::count(system.spec.core().extension_names, "c") == 0)
            return misaligned("a jump to");
        return fmt::format("{} or, if this is compressed code, build it for machine {}, whose core.isa is {}",
                           misaligned("a jump to"), system.spec.name, system.spec.isa());
    case PZ_TRAP_MISALIGNED_LOAD: return misaligned("a load from");
    case PZ_TRAP_MISALIGNED_STORE: return misaligned("a store to");
    default: return fmt::format("interrupt {} with no trap handler; install one before enabling it", trap.detail);
    }
}

} // namespace pzsim
