#include "support/output_file.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace pzsim {
namespace {

namespace fs = std::filesystem;

Error write_error(const std::string& path, int error_number) {
    return Error{fmt::format("{}: can't write it ({}); give a path in a folder that exists, has room and is writable",
                             path, std::generic_category().message(error_number))};
}

// A device or a pipe is written as it is. Anything else is written beside its place, and then moved there.
bool is_special(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

fs::path link_target(const fs::path& path) {
    std::error_code failure;
    fs::path resolved = fs::weakly_canonical(fs::absolute(path), failure);
    return failure ? fs::absolute(path) : resolved;
}

} // namespace

void check_output_file(const std::string& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) throw write_error(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw write_error(path, errno);
    if (!is_special(path) && access(link_target(path).parent_path().c_str(), W_OK) != 0) throw write_error(path, errno);
}

void write_output_file(const std::string& path, std::string_view bytes) {
    check_output_file(path);
    const fs::path target = is_special(path) ? fs::path{path} : link_target(path);
    const fs::path draft = is_special(path) ? target : fs::path{fmt::format("{}.{}.part", target.string(), gettid())};
    std::ofstream file{draft, std::ios::binary};
    file << bytes;
    file.close();
    if (file && (draft == target || std::rename(draft.c_str(), target.c_str()) == 0)) return;
    const int cause = errno;
    if (draft != target) std::remove(draft.c_str());
    throw write_error(path, cause);
}

} // namespace pzsim
