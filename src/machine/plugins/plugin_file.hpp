// Loads plug-ins. They are never unloaded, so their records outlive every machine.
#pragma once

#include <pzsim/plugin.h>

#include <filesystem>
#include <vector>

namespace pzsim {

struct Additions {
    std::vector<const pz_extension*> extensions;
    std::vector<const pz_device*> devices;
};

// Throws Error, naming the file, for one that is no plug-in, has another version or holds a malformed record.
Additions load_plugins(const std::vector<std::filesystem::path>& paths);

} // namespace pzsim
