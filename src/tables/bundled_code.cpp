#include "tables/bundled_code.hpp"

#include "support/embedded_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace pzsim {
std::span<const EmbeddedFile> kernel_images();
std::span<const EmbeddedFile> kernel_compilers();
std::span<const EmbeddedFile> kernel_sizes();
} // namespace pzsim

namespace pzsim::tables {
namespace {

const EmbeddedFile* find_file(std::span<const EmbeddedFile> files, std::string_view name) {
    const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
    return found == files.end() ? nullptr : &*found;
}

const EmbeddedFile* find_image(const std::string& image, const MachineConfig& machine) {
    return find_file(kernel_images(), fmt::format("{}-{}", image, machine.core()));
}

const std::string& image_of(const Kernel& kernel, const Variant& variant) {
    return variant.image.empty() ? kernel.image : variant.image;
}

// The file is the output of `size`: a line of headings, then the bytes of code, data and zeroed data.
std::optional<Footprint> find_footprint(const std::string& function, const MachineConfig& machine) {
    const EmbeddedFile* file = find_file(kernel_sizes(), fmt::format("{}-{}", function, machine.core()));
    if (file == nullptr) return std::nullopt;
    size_t code = 0, data = 0, zeroed = 0;
    std::istringstream{std::string{file->bytes.substr(file->bytes.find('\n'))}} >> code >> data >> zeroed;
    return Footprint{code, data + zeroed};
}

bool has_part(const MachineConfig& machine, const std::string& name) {
    const auto& settings = machine.settings();
    for (const std::string& key : {name + ".enabled", "device." + name + ".enabled"})
        if (settings.contains(key)) return std::get<bool>(settings.at(key));
    return settings.contains("device." + name + ".base") ||
           (machine.isa() + "_").find("_" + name + "_") != std::string::npos;
}

} // namespace

bool has_zone(const MachineConfig& machine) {
    return has_part(machine, "zone");
}

std::pair<std::string, std::string> compiler_and_flags(const MachineConfig& machine) {
    std::istringstream lines{std::string{find_file(kernel_compilers(), machine.core())->bytes}};
    std::string compiler, flags;
    std::getline(lines, compiler);
    std::getline(lines, flags);
    return {compiler, flags};
}

std::string obstacle(const Kernel& kernel, const Variant& variant, const MachineConfig& machine) {
    if (variant.protection != Protection::None && !has_zone(machine))
        return fmt::format("machine {} has no protected zone", machine.name());
    for (const std::string& part : variant.needs)
        if (!has_part(machine, part))
            return fmt::format("machine {} lacks the extension or device {}", machine.name(), part);
    return program_obstacle(image_of(kernel, variant), machine);
}

std::string program_obstacle(const std::string& image, const MachineConfig& machine) {
    if (find_file(kernel_compilers(), machine.core()) == nullptr)
        return fmt::format("pzsim was built without the cross compiler for {}", machine.core());
    if (find_image(image, machine) == nullptr) return fmt::format("the code is not written for {}", machine.core());
    return "";
}

Code Code::bundled(const Kernel& kernel, const Variant& variant, const MachineConfig& machine) {
    if (const std::string problem = obstacle(kernel, variant, machine); !problem.empty()) {
        throw Error{fmt::format("can't run {} {}: {}; choose another --machine or --variant, or --set what it lacks",
                                variant.name, kernel.name, problem)};
    }
    const bool has_preferred = !variant.prefers.empty() && has_part(machine, variant.prefers);
    const std::string function = has_preferred ? variant.function + "_" + variant.prefers : variant.function;
    return {open_image(image_of(kernel, variant), machine), function, variant.protection != Protection::None,
            find_footprint(function, machine)};
}

Firmware open_image(const std::string& image, const MachineConfig& machine) {
    const std::string_view bytes = find_image(image, machine)->bytes;
    return Firmware::from_bytes("the kernel " + image, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

} // namespace pzsim::tables
