#include "analysis/fault_report.hpp"

#include "machine/trap_text.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace pzsim {

std::string describe_state(const System& system, Backtracer& backtracer, const CallState& state) {
    std::string text;
    if (system.is_ram(AddressRange::at(state.pc, 4)))
        text += fmt::format("  instruction\n    {}\n",
                            system.spec.instructions.disassemble(system.peek(state.pc), state.pc));

    text += "  backtrace\n";
    size_t depth = 0;
    for (const CodePlace& place : backtracer.stack(state))
        text += fmt::format("    #{:<2} {}\n", depth++, describe(place));

    text += "  registers";
    const auto names = system.spec.core().register_names;
    for (size_t n = 0; n < names.size(); ++n)
        text += fmt::format("{}  {:<4} 0x{:08x}", n % 4 == 0 ? "\n  " : " ", names[n], state.registers[n]);
    return text;
}

std::string describe_handled_fault(const System& system, Backtracer& backtracer, const HandledFault& fault) {
    return fmt::format("{} instructions before the end, the guest's trap handler was entered from {}: {}\n{}",
                       grouped(system.hart.instructions - fault.instructions),
                       describe(backtracer.sources().places(fault.state.pc).front()),
                       describe_trap(system, fault.trap, fault.state.pc),
                       describe_state(system, backtracer, fault.state));
}

} // namespace pzsim
