#include "machine/missing_instruction.hpp"

#include "catalog.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

struct Upgrade {
    std::string name;
    std::string setting;
    std::vector<const pz_extension*> extensions;
};

std::vector<Upgrade> upgrades(const MachineSpec& spec) {
    const Core& core = spec.core();
    std::vector<Upgrade> result;
    for (const std::string_view name : core.extension_names) {
        const std::string isa = core.plain_isa(fmt::format("{}_{}", spec.isa(), name));
        result.push_back({std::string{name}, "core.isa=" + isa, core.extensions(isa)});
    }
    for (const pz_extension* extension : built_in_extensions) {
        const auto is_this_core = [&](const char* name) { return name != nullptr && name == core.name; };
        if (std::ranges::none_of(extension->cores, is_this_core)) continue;
        result.push_back(
            {extension->name, fmt::format("{}.enabled=true", extension->name), core.extensions(spec.isa())});
        result.back().extensions.push_back(extension);
    }
    return result;
}

} // namespace

std::string describe_illegal_instruction(const MachineSpec& spec, uint32_t word, Address pc) {
    const bool is_known = spec.instructions.find(word) != nullptr;
    // Zeroed memory is no reason to ask for the C extension.
    for (const Upgrade& upgrade : is_known || word == 0 ? std::vector<Upgrade>{} : upgrades(spec)) {
        const ir::InstructionSet wider{spec.core(), spec.isa(), upgrade.extensions};
        if (wider.find(word) == nullptr) continue;
        return fmt::format(
            "'{}' is an illegal instruction on machine {}, which lacks the extension {}; run with --set {}",
            wider.disassemble(word, pc), spec.name, upgrade.name, upgrade.setting);
    }
    const std::string_view cure = spec.core().explain_illegal == nullptr ? "" : spec.core().explain_illegal(word);
    return fmt::format("{} is an illegal instruction on machine {}; {}",
                       is_known ? "'" + spec.instructions.disassemble(word, pc) + "'" : fmt::format("0x{:x}", word),
                       spec.name,
                       cure.empty() ? "check that this is code, and that it was built for this machine" : cure);
}

} // namespace pzsim
