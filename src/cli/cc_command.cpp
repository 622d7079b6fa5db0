#include "cli/commands.hpp"
#include "kit/firmware_kit.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace pzsim::cli {

// The compiler takes this process's place, so its messages and its status are the command's.
int cc_command(const CommonOptions& common, const std::vector<std::string>& compiler_arguments) {
    if (compiler_arguments.empty()) throw Error{"give the sources to build: pzsim cc SOURCE.c -o OUT.elf"};
    const MachineConfig machine = common.open_machine(MachineConfig::preset_names().front());
    CompilerCommand command = compiler_command(kit_folder(), machine, compiler_arguments);

    std::vector<char*> words(command.words.size() + 1);
    std::ranges::transform(command.words, words.begin(), [](std::string& word) { return word.data(); });
    execvp(words[0], words.data());
    throw Error{
        fmt::format("can't start {}: {}; install the packages {}", words[0], std::strerror(errno), command.packages)};
}

} // namespace pzsim::cli
