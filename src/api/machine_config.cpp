#include "generate/generate.hpp"
#include "machine/machine_spec.hpp"
#include "machine/plugins/checks.hpp"
#include "machine/plugins/plugin_file.hpp"
#include "support/embedded_file.hpp"
#include "support/input_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace pzsim {

std::span<const EmbeddedFile> presets();

namespace {

constexpr size_t largest_machine_file_kib = 64;

const EmbeddedFile* find_preset(std::string_view name) {
    const auto found = std::ranges::find(presets(), lower_case(trimmed(name)), &EmbeddedFile::name);
    return found == presets().end() ? nullptr : &*found;
}

} // namespace

std::string_view version() {
    return PZSIM_VERSION;
}

MachineConfig MachineConfig::open(std::string_view name_or_path, const std::vector<std::string>& overrides,
                                  const std::vector<std::filesystem::path>& plugins) {
    const std::string name{name_or_path};
    std::error_code ignored;
    const bool is_file = find_preset(name) == nullptr &&
                         (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored));
    const std::string text =
        is_file ? read_input_file(name, "a machine file", largest_machine_file_kib) : std::string{preset_text(name)};
    return from_text(text, name, overrides, plugins);
}

MachineConfig MachineConfig::from_text(const std::string& text, const std::string& name,
                                       const std::vector<std::string>& overrides,
                                       const std::vector<std::filesystem::path>& plugins) {
    MachineConfig config;
    const Additions added = load_plugins(plugins);
    MachineSpec spec = read_machine_spec(text, name, overrides, added.extensions, added.devices);
    check_instructions(spec.instructions, added.extensions);
    spec.plugins = added.extensions;
    config.spec_ = std::make_shared<const MachineSpec>(std::move(spec));
    return config;
}

std::vector<std::string> MachineConfig::preset_names() {
    std::vector<std::string> names;
    for (const EmbeddedFile& preset : presets()) names.emplace_back(preset.name);
    return names;
}

std::string_view MachineConfig::preset_text(std::string_view name) {
    if (const EmbeddedFile* preset = find_preset(name)) return preset->bytes;
    throw Error{fmt::format("there is no preset '{}'; {}the presets are {}", name, suggestion(name, preset_names()),
                            fmt::join(preset_names(), ", "))};
}

const std::string& MachineConfig::name() const {
    return spec_->name;
}

const std::string& MachineConfig::description() const {
    return spec_->description;
}

std::string_view MachineConfig::core() const {
    return spec_->core().name;
}

bool MachineConfig::is_big_endian() const {
    return spec_->core().is_big_endian;
}

const std::string& MachineConfig::isa() const {
    return spec_->isa();
}

const std::map<std::string, Setting>& MachineConfig::settings() const {
    return spec_->settings;
}

std::vector<std::string> MachineConfig::plugin_intrinsics() const {
    std::vector<std::string> definitions;
    for (const ir::InstructionSet::Entry& entry : spec_->instructions.entries()) {
        const pz_extension& extension = spec_->instructions.extension_of(entry);
        if (std::ranges::count(spec_->plugins, &extension) > 0 && has_intrinsic(entry.encoding.record()))
            definitions.push_back(intrinsic_definition(entry.encoding, extension, spec_->core()));
    }
    return definitions;
}

std::optional<int64_t> MachineConfig::number(const std::string& key) const {
    const auto entry = settings().find(key);
    if (entry == settings().end() || !std::holds_alternative<int64_t>(entry->second)) return std::nullopt;
    return std::get<int64_t>(entry->second);
}

} // namespace pzsim
