// The one host folder whose files a guest may use. No name leads out of it, by ".." or by a link.
#pragma once

#include <filesystem>
#include <utility>

namespace pzsim {

// Closes its file descriptor, which is -1 if there is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }

private:
    int number_;
};

// What a guest asks for and can't have throws std::system_error, with the host's error number.
class HostFolder {
public:
    // Throws Error unless it is a folder.
    explicit HostFolder(const std::filesystem::path& path);

    // Opens regular files only. `flags` are those of open(2).
    Descriptor open(std::string_view name, int flags) const;
    void remove(std::string_view name) const;
    void rename(std::string_view from, std::string_view to) const;

private:
    struct Entry {
        Descriptor folder;
        std::filesystem::path name;
    };
    Entry locate(std::string_view name, bool follow_last_link) const;

    std::filesystem::path root_;
};

// Returns the result of a system call, or throws std::system_error if that says it failed.
int64_t or_throw(int64_t result);
[[noreturn]] void refuse_guest(std::errc why);

} // namespace pzsim
