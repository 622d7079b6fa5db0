// Firmware files that hold nothing but bytes and their addresses.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

struct FlatFile {
    std::map<Address, std::string> pieces; // none is empty, and none overlaps another
    std::optional<Address> entry{};
};

bool is_intel_hex(std::string_view bytes);
// Throws Error, with `name` and the line, unless the file is whole and sound.
FlatFile read_intel_hex(const std::string& name, std::string_view text);

} // namespace pzsim
