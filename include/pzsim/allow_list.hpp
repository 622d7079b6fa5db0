// The findings of a leak check that a project has accepted. docs/leaks.md gives the file's format.
#pragma once

#include <pzsim/leak_check.hpp>

namespace pzsim {

class AllowList {
public:
    void add_file(const std::filesystem::path& path);

    bool allows(const Finding& finding) const;
    // "FILE:LINE" of each entry that allows none of these.
    std::vector<std::string> unused(const std::vector<Finding>& findings) const;

private:
    struct Entry {
        std::string origin;
        LeakKind kind;
        std::string name; // of a function, or the end of a source file's path if there is a line
        uint32_t line;

        bool allows(const Finding& finding) const;
    };

    std::vector<Entry> entries_;
};

} // namespace pzsim
