#pragma once

#include <span>
#include <string_view>

namespace pzsim {

// A file that cmake/Embed.cmake built into the program.
struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

} // namespace pzsim
