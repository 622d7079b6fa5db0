// Scratch files and other programs, for tests.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pzsim::test {

// Removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::string path(const std::string& name) const { return (path_ / name).string(); }
    // Returns the file's path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::string& path);
// A path within the checkout.
std::string source_path(const std::string& relative);

struct Finished {
    int status; // 128 + the signal, if one ended it
    std::string output, errors;
};

// No shell is involved.
Finished run_program(const std::vector<std::string>& command, std::string_view input = "");
Finished run_pzsim(std::vector<std::string> arguments, std::string_view input = "");
// Throws, with what the program said, unless it succeeds. Returns its output.
std::string run_tool(const std::vector<std::string>& command);

} // namespace pzsim::test
