// The commands that run nothing.
#include "cli/commands.hpp"

#include <fmt/core.h>

namespace pzsim::cli {

int machines_command(const std::string& name) {
    if (!name.empty()) {
        fmt::print("{}", MachineConfig::preset_text(name));
        return 0;
    }
    for (const std::string& preset : MachineConfig::preset_names())
        fmt::print("{:<19} {}\n", preset, MachineConfig::open(preset).description());
    return 0;
}

int draft_command(const std::string& firmware, const Placement& placement) {
    fmt::print("{}", Firmware::open(firmware, placement).draft_machine());
    return 0;
}

int disasm_command(const CommonOptions& common, const std::string& path, const Placement& placement) {
    const Firmware firmware = Firmware::open(path, placement);
    firmware.disassemble(common.open_machine(firmware.default_machine()),
                         [](std::string_view line) { fmt::print("{}\n", line); });
    return 0;
}

} // namespace pzsim::cli
