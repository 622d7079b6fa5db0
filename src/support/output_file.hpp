#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace pzsim {

// Throws Error unless a file can be written there.
void check_output_file(const std::string& path);
// An old file stays whole until the new one has replaced it.
void write_output_file(const std::string& path, std::string_view bytes);

// The same, a piece at a time. Without commit(), no new file is left.
class DraftFile {
public:
    explicit DraftFile(std::string path);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    void write(std::string_view bytes);
    void commit();

private:
    std::string path_, target_, draft_;
    std::FILE* file_ = nullptr;
};

} // namespace pzsim
