#include "support/output_file.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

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
    DraftFile file{path};
    file.write(bytes);
    file.commit();
}

DraftFile::DraftFile(std::string path) : path_(std::move(path)) {
    check_output_file(path_);
    target_ = is_special(path_) ? path_ : link_target(path_).string();
    draft_ = is_special(path_) ? target_ : fmt::format("{}.{}.part", target_, gettid());
    file_ = std::fopen(draft_.c_str(), "wbe");
    if (file_ == nullptr) throw write_error(path_, errno);
}

DraftFile::~DraftFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (draft_ != target_) std::remove(draft_.c_str());
}

void DraftFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) throw write_error(path_, errno);
}

void DraftFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
        (draft_ != target_ && std::rename(draft_.c_str(), target_.c_str()) != 0))
        throw write_error(path_, errno);
    draft_ = target_;
}

} // namespace pzsim
