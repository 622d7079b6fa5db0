#include "kit/firmware_kit.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace pzsim {
namespace {

struct CoreKit {
    std::string compiler, packages;
    std::vector<std::string> variants, options;
};

CoreKit read_core_kit(const std::filesystem::path& kit, std::string_view core) {
    const std::filesystem::path manifest = kit / core / "kit.json";
    try {
        const auto fields = nlohmann::json::parse(std::ifstream{manifest});
        return {fields.at("compiler"), fields.at("packages"), fields.at("variants"), fields.at("options")};
    } catch (const nlohmann::json::exception&) {
        throw Error{fmt::format("there is no firmware kit for {}: can't read {}. Keep bin/ and share/ together, or "
                                "install that core's cross GCC (docs/installing.md) and build pzsim again",
                                core, manifest.string())};
    }
}

// A -march of the user's takes the place of core.isa. The GCC driver must not see it: see add_guest_core.
std::string take_isa(const MachineConfig& machine, std::vector<std::string>& arguments) {
    constexpr std::string_view flag = "-march=";
    std::string isa = machine.isa();
    // Binutils before 2.41 refuses Zicond, whose two instructions .insn can emit.
    constexpr std::string_view too_new = "_zicond";
    if (const size_t at = isa.find(too_new); at != std::string::npos) isa.erase(at, too_new.size());
    for (const std::string& argument : arguments)
        if (argument.starts_with(flag)) isa = argument.substr(flag.size());
    std::erase_if(arguments, [&](const std::string& argument) { return argument.starts_with(flag); });
    return lower_case(trimmed(isa));
}

std::string layout_option(const MachineConfig& machine) {
    const auto number = [&](const char* key) { return machine.number(key).value(); };
    const bool has_zone = std::get<bool>(machine.settings().at("zone.enabled"));
    return fmt::format("-Wl,--defsym=pz_ram_base={:#x},--defsym=pz_ram_size={:#x},--defsym=pz_scratchpad_base={:#x},"
                       "--defsym=pz_scratchpad_size={:#x},--defsym=pz_b233={:#x}",
                       number("ram.base"), number("ram.size"), number("zone.scratchpad.base"),
                       has_zone ? number("zone.scratchpad.size") : 0, number("device.b233.base"));
}

// What <pzsim/trap.h> needs to know.
std::vector<std::string> scheduler_options(const MachineConfig& machine) {
    const auto number = [&](const char* key) { return machine.number(key).value(); };
    std::string guard = std::get<std::string>(machine.settings().at("zone.guard"));
    std::ranges::transform(guard, guard.begin(), [](unsigned char letter) { return char(std::toupper(letter)); });
    return {fmt::format("-Wl,--defsym=pz_clint_base={:#x},--defsym=pz_clint_cycles_per_tick={}{}", number("clint.base"),
                        number("clint.cycles_per_tick"), guard == "NONE" ? "" : ",--defsym=pz_zone_is_guarded=1"),
            "-DPZ_ZONE_GUARD=PZ_GUARD_" + guard, fmt::format("-DPZ_ZONE_PARTITIONS={}", number("zone.partitions"))};
}

bool names_link_script(std::string_view argument) {
    if (argument.starts_with("-Wl,")) argument.remove_prefix(4);
    const bool is_address = argument.starts_with("-Ttext=") || argument.starts_with("-Tdata=") ||
                            argument.starts_with("-Tbss=") || argument.starts_with("-Ttext,") || argument == "-Ttext";
    return (argument.starts_with("-T") && !is_address) || argument.starts_with("--script");
}

} // namespace

std::filesystem::path kit_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "pzsim";
}

CompilerCommand compiler_command(const std::filesystem::path& kit, const MachineConfig& machine,
                                 std::vector<std::string> arguments) {
    const CoreKit core = read_core_kit(kit, machine.core());
    const std::string isa = take_isa(machine, arguments);
    const auto variant = std::ranges::find_if(core.variants, [&](const auto& name) { return isa.starts_with(name); });
    if (variant == core.variants.end()) {
        throw Error{
            fmt::format("the firmware kit has no libraries for '{}'; give an ISA that starts with {}, or choose "
                        "another --machine",
                        isa, fmt::join(core.variants, " or "))};
    }

    std::vector words{core.compiler};
    for (const std::string& option : core.options) {
        words.push_back(fmt::format(fmt::runtime(option), fmt::arg("kit", kit.string()), fmt::arg("isa", isa),
                                    fmt::arg("core", machine.core()), fmt::arg("variant", *variant)));
    }
    words.push_back(layout_option(machine));
    std::ranges::copy(scheduler_options(machine), std::back_inserter(words));
    for (const std::string& definition : machine.plugin_intrinsics()) words.push_back("-D" + definition);
    if (std::ranges::any_of(arguments, names_link_script)) {
        // picolibc's specs add their own script unless the driver sees one, and it does not look inside -Wl. They also
        // collect garbage, which leaves nothing of a program whose script has no ENTRY.
        words.insert(words.end(), {"-T", "/dev/null", "-Wl,--no-gc-sections"});
    } else {
        words.insert(words.end(), {"-T", (kit / "link.ld").string()});
    }
    words.insert(words.end(), arguments.begin(), arguments.end());
    return {std::move(words), core.packages};
}

} // namespace pzsim
