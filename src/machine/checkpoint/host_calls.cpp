// The saved state of the guest's ties to the host.
#include "machine/checkpoint/archive.hpp"
#include "machine/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace pzsim {
namespace {

using namespace std::string_view_literals;

// The host's own numbers for these differ from one system to the next.
void archive_flags(const Archive& archive, int& flags) {
    bool reads = (flags & O_ACCMODE) != O_WRONLY;
    bool writes = (flags & O_ACCMODE) != O_RDONLY;
    bool appends = (flags & O_APPEND) != 0;
    archive.number("reads", reads);
    archive.number("writes", writes);
    archive.number("appends", appends);
    const int access = reads ? O_RDWR : O_WRONLY;
    flags = (writes ? access : O_RDONLY) | (appends ? O_APPEND : 0);
}

Descriptor reopen(const std::optional<HostFolder>& folder, const std::string& name, int flags, uint64_t position) {
    std::string cause = "it has no folder";
    try {
        if (folder) {
            Descriptor file = folder->open(name, flags);
            or_throw(lseek(file.number(), off_t(position), SEEK_SET));
            return file;
        }
    } catch (const std::system_error& problem) {
        cause = problem.code().message();
    }
    throw Error{fmt::format("the guest of the checkpoint has the file {:?} open, and can't open it again ({}); give it "
                            "the same folder with --dir DIR",
                            name, cause)};
}

} // namespace

// Whether the input has ended is asked again, since the console may be another.
void ConsoleInput::archive(const Archive& archive) {
    archive.optional("ahead", ahead_, [](const Archive& saved, uint8_t& byte) { saved.number("byte", byte); });
    archive.number("next_try", next_try_);
    if (archive.is_restoring()) reopen();
}

void Htif::archive(const Archive& archive) {
    archive.number("deadline", deadline_);
    archive.number("wanted_letters", wanted_letters_);
    archive.list("replies", replies_, [](const Archive& saved, uint64_t& reply) { saved.number("word", reply); });
}

void LinuxCalls::archive(const Archive& archive) {
    archive.range("heap", heap_);
    archive.number("break", break_);
}

void Semihosting::archive(const Archive& archive) {
    archive.range("heap", heap);
    archive.range("stack", stack);
    archive.number("omits_program_name", omits_program_name);
    archive.number("errno", last_error_);
    archive.optional("missed_file", missed_file,
                     [](const Archive& saved, std::string& name) { saved.text("name", name); });

    std::vector<uint32_t> handles;
    if (archive.is_restoring()) files_.clear();
    for (const auto& entry : files_) handles.push_back(entry.first);
    archive.list("files", handles, [&](const Archive& saved, uint32_t& handle) {
        saved.number("handle", handle);
        File& file = files_[handle];
        saved.choice("kind", file.kind, std::array{"input"sv, "output"sv, "error"sv, "features"sv, "host"sv});
        if (file.kind != File::Host) return saved.number("position", file.position, features.size());
        auto position = uint64_t(archive.is_restoring() ? 0 : lseek(file.host.number(), 0, SEEK_CUR));
        saved.number("position", position);
        saved.text("name", file.name);
        archive_flags(saved, file.flags);
        if (archive.is_restoring()) file.host = reopen(folder, file.name, file.flags, position);
    });
}

} // namespace pzsim
