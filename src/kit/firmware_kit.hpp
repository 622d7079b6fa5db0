// The installed firmware kit, and the compiler command that builds firmware with it. cmake/Firmware.cmake writes it.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

struct CompilerCommand {
    std::vector<std::string> words;
    std::string packages; // the Debian packages that hold the compiler
};

// share/pzsim beside the folder of the running program.
std::filesystem::path kit_folder();

// The user's arguments come after the kit's options, and so overrule them.
CompilerCommand compiler_command(const std::filesystem::path& kit, const MachineConfig& machine,
                                 std::vector<std::string> arguments);

} // namespace pzsim
