#pragma once

#include <string>
#include <string_view>

namespace pzsim {

// Throws Error unless a file can be written there.
void check_output_file(const std::string& path);
// An old file stays whole until the new one has replaced it.
void write_output_file(const std::string& path, std::string_view bytes);

} // namespace pzsim
