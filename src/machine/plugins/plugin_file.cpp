#include "machine/plugins/plugin_file.hpp"

#include "catalog.hpp"
#include "machine/plugins/checks.hpp"
#include "support/input_file.hpp"

#include <pzsim/error.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstring>
#include <map>

namespace pzsim {
namespace {

constexpr std::string_view how_to_build =
    "give a shared object that defines pzsim_plugin, as <pzsim/plugin.h> declares it";

// The dynamic loader would crash on a file that is cut short. Linkers put the section headers last.
void check_header(const std::string& bytes) {
    ElfW(Ehdr) header{};
    std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
    if (!bytes.starts_with(ELFMAG) || header.e_type != ET_DYN)
        throw Error{fmt::format("it is no shared object; {}", how_to_build)};
    if (header.e_shoff + size_t{header.e_shnum} * header.e_shentsize > bytes.size())
        throw Error{"the file is cut short; build or copy it again"};
}

void check_version(uint32_t version) {
    if (version == PZ_EXTENSION_VERSION) return;
    throw Error{fmt::format("it has interface version {} and pzsim has {}; rebuild it with this pzsim's headers",
                            version, int{PZ_EXTENSION_VERSION})};
}

const pz_plugin& load(const std::filesystem::path& path) {
    // A bare name would send the dynamic loader searching other folders.
    void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error{fmt::format("it can't be loaded: {}", dlerror())};
    const auto entry = reinterpret_cast<decltype(&pzsim_plugin)>(dlsym(library, "pzsim_plugin"));
    if (entry == nullptr) throw Error{fmt::format("it has no entry point; {}", how_to_build)};

    const pz_plugin* plugin = entry(PZ_EXTENSION_VERSION);
    if (plugin == nullptr)
        throw Error{fmt::format("pzsim_plugin returned NULL for interface version {}", int{PZ_EXTENSION_VERSION})};
    check_version(plugin->version);
    if (plugin->extension != nullptr) check_version(plugin->extension->version);
    check_records(*plugin);
    return *plugin;
}

} // namespace

Additions load_plugins(const std::vector<std::filesystem::path>& paths) {
    constexpr size_t largest_kib = 1 << 20;
    Additions added;
    std::map<std::string, std::string> owners;
    for (const pz_extension* extension : built_in_extensions)
        owners[fmt::format("extension {}", extension->name)] = "pzsim itself";

    for (const std::filesystem::path& path : paths) {
        const auto claim = [&](std::string_view kind, std::string_view name) {
            const auto [owner, is_new] = owners.emplace(fmt::format("{} {}", kind, name), path.string());
            if (!is_new)
                throw Error{fmt::format("{} has the {} already; rename or drop one", owner->second, owner->first)};
        };
        const std::string bytes = read_input_file(path, "a plug-in", largest_kib);
        try {
            check_header(bytes);
            const pz_plugin& plugin = load(path);
            if (plugin.extension != nullptr) {
                claim("extension", plugin.extension->name);
                added.extensions.push_back(plugin.extension);
            }
            for (const pz_device& device : std::span{plugin.devices, plugin.device_count}) {
                claim("device", device.name);
                added.devices.push_back(&device);
            }
        } catch (const Error& problem) {
            throw Error{fmt::format("plug-in {}: {}", path.string(), problem.what())};
        }
    }
    return added;
}

} // namespace pzsim
