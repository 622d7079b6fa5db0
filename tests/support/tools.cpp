#include "support/tools.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace pzsim::test {

ScratchFolder::ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "pzsim-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error{"can't make " + pattern};
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view bytes) const {
    std::ofstream{path(name), std::ios::binary} << bytes;
    return path(name);
}

std::string read_file(const std::string& path) {
    const std::ifstream file{path, std::ios::binary};
    if (!file) throw std::runtime_error{"can't read " + path};
    return (std::ostringstream{} << file.rdbuf()).str();
}

std::string source_path(const std::string& relative) {
    return PZSIM_SOURCE_DIR "/" + relative;
}

Finished run_program(const std::vector<std::string>& command, std::string_view input) {
    const ScratchFolder folder;
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, folder.write("input", input).c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 1, folder.write("output", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 2, folder.write("errors", "").c_str(), O_WRONLY, 0);
    std::vector<char*> words(command.size() + 1);
    for (size_t n = 0; n < command.size(); ++n) words[n] = const_cast<char*>(command[n].c_str());

    pid_t child = 0;
    const int failure = posix_spawnp(&child, words[0], &streams, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (failure != 0) throw std::runtime_error{"can't start " + command[0] + "; './quickstart test' installs it"};
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(folder.path("output")),
            read_file(folder.path("errors"))};
}

Finished run_pzsim(std::vector<std::string> arguments, std::string_view input) {
    arguments.insert(arguments.begin(), PZSIM_PROGRAM);
    return run_program(arguments, input);
}

std::string run_tool(const std::vector<std::string>& command) {
    Finished finished = run_program(command);
    if (finished.status != 0) throw std::runtime_error{command[0] + " failed:\n" + finished.output + finished.errors};
    return std::move(finished.output);
}

} // namespace pzsim::test
