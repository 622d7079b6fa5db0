#include "analysis/gdb/register_list.hpp"

#include "support/escaping.hpp"

#include <pzsim/core_debugging.hpp>

#include <fmt/core.h>

namespace pzsim::gdb {
namespace {

using Kind = Register::Kind;

// GDB's widest number has 128 bits. A wider register is a vector of 64-bit parts.
std::string describe(const Register& reg, std::string_view pointer_type, std::string_view attributes) {
    const std::string name = html(reg.name);
    std::string text, type = pointer_type.empty() ? fmt::format("uint{}", 8 * reg.bytes) : std::string{pointer_type};
    if (reg.bytes > 16) {
        type = name + "_parts";
        text = fmt::format(R"(<vector id="{}" type="uint64" count="{}"/>)", type, reg.bytes / 8);
    }
    return text + fmt::format(R"(<reg name="{}" bitsize="{}" type="{}"{}/>)", name, 8 * reg.bytes, type, attributes);
}

std::string describe(const RegisterList& list, const Core& core, size_t of_core) {
    std::string text = fmt::format(R"(<?xml version="1.0"?><target version="1.0"><architecture>{}</architecture>)"
                                   R"(<osabi>none</osabi><feature name="{}">)",
                                   core.debugging->gdb_architecture, core.debugging->gdb_feature);
    for (size_t n = 0; n < list.all.size(); ++n) {
        if (n == list.expected) text += R"(</feature><feature name="pzsim.machine">)";
        const bool is_code = list.all[n].kind == Kind::Pc || n == core.return_address;
        const char* const usual = n < list.expected ? "int" : "";
        text += describe(list.all[n],
                         is_code                   ? "code_ptr"
                         : n == core.stack_pointer ? "data_ptr"
                                                   : usual,
                         n < list.expected ? ""
                         : n < of_core     ? R"( group="system")"
                                           : R"( group="extension")");
    }
    return text + "</feature></target>";
}

} // namespace

RegisterList::RegisterList(const MachineSpec& spec) {
    const Core& core = spec.core();
    const CoreDebugging& debugging = *core.debugging;
    const std::vector<ir::RegisterInfo>& kept = spec.instructions.registers().registers();
    const auto add = [&](std::span<const std::string_view> names) {
        for (const std::string_view name : names) {
            const bool exists = std::ranges::count(kept, name, &ir::RegisterInfo::name) > 0 ||
                                std::ranges::count(core.views, name, &RegisterView::name) > 0;
            all.push_back({std::string{name}, 4,
                           name == debugging.gdb_pc ? Kind::Pc
                           : exists                 ? Kind::Plain
                                                    : Kind::Missing});
        }
    };
    add(core.register_names);
    add(debugging.gdb_registers);
    expected = all.size();
    add(debugging.further_registers);
    const size_t of_core = all.size();

    // The core's own come first.
    size_t first = core.register_names.size();
    for (const pz_extension* extension : core.extensions(spec.isa()))
        for (const ir::RegisterMap::File& file : spec.instructions.own_files(*extension))
            first = std::max<size_t>(first, file.first + file.count);
    for (const ir::RegisterInfo& info : std::span{kept}.subspan(first))
        all.push_back({info.name, info.parts() * info.part_bits() / 8, Kind::Plain});
    if (!debugging.gdb_feature.empty()) target_description = describe(*this, core, of_core);
}

} // namespace pzsim::gdb
