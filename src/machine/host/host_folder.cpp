#include "machine/host/host_folder.hpp"

#include <pzsim/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

namespace pzsim {
namespace {

namespace fs = std::filesystem;

Descriptor open_at(int folder, const fs::path& name, int flags) {
    return Descriptor{int(or_throw(openat(folder, name.c_str(), flags | O_NOFOLLOW | O_CLOEXEC | O_NOCTTY, 0666)))};
}

} // namespace

int64_t or_throw(int64_t result) {
    if (result < 0) refuse_guest(std::errc(errno));
    return result;
}

void refuse_guest(std::errc why) {
    throw std::system_error{std::make_error_code(why)};
}

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

HostFolder::HostFolder(const fs::path& path) {
    std::error_code failure;
    root_ = fs::canonical(path, failure);
    if (failure || !fs::is_directory(root_, failure)) {
        throw Error{path.string() + ": " + (failure ? failure.message() : "this is not a folder") +
                    "; give --dir a folder that exists"};
    }
}

// Links are resolved first, so that those which stay inside work. The walk that follows takes none, so one that is
// dangling, or was made meanwhile, leads nowhere.
HostFolder::Entry HostFolder::locate(std::string_view name, bool follow_last_link) const {
    if (name.size() >= PATH_MAX) refuse_guest(std::errc::filename_too_long);
    if (name.find('\0') != std::string_view::npos) refuse_guest(std::errc::invalid_argument);
    const auto inside = [&](const fs::path& path) {
        fs::path relative = path.lexically_relative(root_);
        if (relative.empty() || *relative.begin() == "..") refuse_guest(std::errc::permission_denied);
        return relative;
    };
    const fs::path asked = root_ / inside((root_ / name).lexically_normal());
    const fs::path real = inside(follow_last_link ? fs::weakly_canonical(asked)
                                                  : fs::weakly_canonical(asked.parent_path()) / asked.filename());
    Descriptor folder = open_at(AT_FDCWD, root_, O_RDONLY | O_DIRECTORY);
    for (const fs::path& step : real.parent_path()) folder = open_at(folder.number(), step, O_RDONLY | O_DIRECTORY);
    return {std::move(folder), real.filename()};
}

Descriptor HostFolder::open(std::string_view name, int flags) const {
    const Entry entry = locate(name, true);
    struct stat status {};
    // Opening a device may act on it, and a pipe may block.
    if (fstatat(entry.folder.number(), entry.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISREG(status.st_mode))
        refuse_guest(S_ISDIR(status.st_mode) ? std::errc::is_a_directory : std::errc::permission_denied);
    return open_at(entry.folder.number(), entry.name, flags | O_NONBLOCK);
}

void HostFolder::remove(std::string_view name) const {
    const Entry entry = locate(name, false);
    or_throw(unlinkat(entry.folder.number(), entry.name.c_str(), 0));
}

void HostFolder::rename(std::string_view from, std::string_view to) const {
    const Entry source = locate(from, false);
    const Entry target = locate(to, false);
    or_throw(renameat(source.folder.number(), source.name.c_str(), target.folder.number(), target.name.c_str()));
}

} // namespace pzsim
