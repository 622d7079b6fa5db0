#include "support/input_file.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace pzsim {

std::string read_input_file(const std::filesystem::path& path, std::string_view wanted, size_t limit_kib) {
    const auto refusal = [&](std::string_view cause) {
        return Error{fmt::format("{}: {}; give the path of {}", path.string(), cause, wanted)};
    };
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) throw refusal("this is a folder");
    std::ifstream file{path, std::ios::binary};
    if (!file) throw refusal(std::generic_category().message(errno));

    // Read in pieces, since a pipe has no size.
    std::string bytes;
    std::array<char, 16384> piece{};
    while (file.read(piece.data(), piece.size()).gcount() > 0) {
        bytes.append(piece.data(), static_cast<size_t>(file.gcount()));
        if (bytes.size() > limit_kib * 1024) throw refusal(fmt::format("larger than the limit of {} KiB", limit_kib));
    }
    if (file.bad()) throw refusal("reading it failed");
    if (bytes.empty()) throw refusal("the file is empty");
    return bytes;
}

} // namespace pzsim
