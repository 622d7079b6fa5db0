#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pzsim {

// The whole of a file that a user named. `wanted` says what it should be, as in "an ELF executable".
std::string read_input_file(const std::filesystem::path& path, std::string_view wanted, size_t limit_kib);

} // namespace pzsim
