#include "machine/plugins/checks.hpp"

#include "ir/decoder.hpp"
#include "pipeline/stall.hpp"

#include <pzsim/error.hpp>
#include <pzsim/plugin.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace pzsim {
namespace {

void require(bool condition, std::string_view subject, std::string_view need) {
    if (!condition) throw Error{fmt::format("{} needs {}", subject, need)};
}

// Names go into settings, listings and C macros. Returns such as "the unit clmul".
std::string checked_name(std::string_view kind, const char* name, std::string_view also_allowed = "") {
    const std::string_view text = name == nullptr ? "" : name;
    const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto is_allowed = [&](char letter) {
        return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '_' ||
               also_allowed.find(letter) != std::string_view::npos;
    };
    require(!text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_allowed),
            fmt::format("the {} '{}'", kind, text), "a name of small letters, digits and _ that starts with a letter");
    return fmt::format("the {} {}", kind, text);
}

template <class Record>
std::span<const Record> listed(const Record* records, size_t count, std::string_view kind) {
    require(count == 0 || records != nullptr, fmt::format("a count of {} {}", count, kind), "a pointer to them");
    return {records, count};
}

void check_format(const pz_format* format, const pz_extension& extension, const std::string& subject) {
    require(format != nullptr && format->syntax != nullptr, subject, "a format with a syntax");
    for (const pz_operand& operand : ir::operands_of(*format)) {
        const std::string_view letters = operand.kind == PZ_OPERAND_REGISTER ? "dabc" : "ij";
        require(letters.find(operand.letter) != std::string_view::npos &&
                    std::ranges::count(format->operands, operand.letter, &pz_operand::letter) == 1,
                subject, "a letter for each operand: d, a, b or c for a register, and i or j for a number");
        const std::string_view layout = operand.layout == nullptr ? "0" : operand.layout;
        require(!layout.empty() && layout.find_first_not_of("0123456789:|") == std::string_view::npos, subject,
                "its operands' layouts in a form such as \"12|10:5\"");
        require(operand.file <= extension.file_count, subject, "its operands' register files among the extension's");
    }
}

void check_extension(const pz_extension& extension) {
    const std::string whole = checked_name("extension", extension.name);
    require(extension.cores[0] != nullptr, whole, "at least one core, such as \"rv32\"");
    for (const pz_register_file& file : listed(extension.files, extension.file_count, "register files")) {
        const std::string subject = checked_name("register file", file.name);
        require(file.count <= ir::RegisterSet::capacity, subject, "fewer registers");
    }
    for (const pz_unit& unit : listed(extension.units, extension.unit_count, "units")) {
        const std::string subject = checked_name("unit", unit.name);
        require(unit.latency >= 1 && unit.latency <= UINT8_MAX, subject, "a latency from 1 to 255");
        require(unit.count >= 1 && unit.count <= 4, subject, "a count from 1 to 4");
        require(unit.interval <= unit.latency, subject, "an interval no longer than its latency");
    }
    if (const pz_local_memory* memory = extension.memory) {
        const std::string subject = checked_name("memory", memory->name);
        require(memory->size > 0, subject, "a size");
        require(memory->port_bits >= 8 && memory->port_bits <= 128, subject, "a port of 8 to 128 bits");
    }
    for (const pz_instruction& record : listed(extension.instructions, extension.instruction_count, "instructions")) {
        const std::string subject = checked_name("instruction", record.mnemonic, ".");
        require(record.semantics != nullptr, subject, "a semantics function");
        require(std::ranges::count(record.patterns, nullptr) < PZ_MAX_CORES, subject, "a pattern");
        require(std::bit_cast<unsigned>(record.timing) <= PZ_TIMING_SYSTEM, subject, "one of pz_timing");
        check_format(record.format, extension, subject);
    }
}

} // namespace

void check_records(const pz_plugin& plugin) {
    require(plugin.extension != nullptr || plugin.device_count > 0, "a plug-in", "an extension or a device");
    if (plugin.extension != nullptr) check_extension(*plugin.extension);
    for (const pz_device& device : listed(plugin.devices, plugin.device_count, "devices")) {
        const std::string subject = checked_name("device", device.name);
        require(device.size > 0, subject, "a size");
        require(device.access != nullptr, subject, "an access function");
        require(device.state_bytes <= 1U << 24, subject, "a state of at most 16 MiB");
    }
}

void check_units(const std::vector<const pz_extension*>& extensions) {
    std::map<std::string_view, std::string_view> owners;
    for (const pz_extension* extension : extensions) {
        for (const pz_unit& unit : std::span{extension->units, extension->unit_count}) {
            if (const auto [owner, is_new] = owners.emplace(unit.name, extension->name); !is_new) {
                throw Error{
                    fmt::format("the unit {} of {} clashes with that of {}; rename it, or leave it out to share "
                                "that one",
                                unit.name, extension->name, owner->second)};
            }
            if (owners.size() > max_units) {
                throw Error{fmt::format("the unit {} of {} takes the machine past {} units; let instructions share one",
                                        unit.name, extension->name, max_units)};
            }
        }
    }
    for (const pz_extension* extension : extensions) {
        for (const pz_instruction& record : std::span{extension->instructions, extension->instruction_count}) {
            if (record.unit == nullptr || owners.contains(record.unit)) continue;
            throw Error{fmt::format("{} in {} uses the unit {}, which this machine lacks; declare it, or switch on the "
                                    "extension that has it",
                                    record.mnemonic, extension->name, record.unit)};
        }
    }
}

void check_instructions(const ir::InstructionSet& set, const std::vector<const pz_extension*>& added) {
    for (const ir::InstructionSet::Entry& entry : set.entries()) {
        const pz_extension& extension = set.extension_of(entry);
        if (std::ranges::count(added, &extension) == 0) continue;
        const ir::Encoding& encoding = entry.encoding;
        const std::string_view mnemonic = encoding.record().mnemonic;
        for (const ir::InstructionSet::Entry& other : set.entries()) {
            if (other.extension == entry.extension || other.encoding.record().mnemonic != mnemonic) continue;
            throw Error{fmt::format("{} and {} both have an instruction {}; rename one", extension.name,
                                    set.extension_of(other).name, mnemonic)};
        }
        // With the lowest and the highest operands.
        for (const uint32_t word : {encoding.fixed_bits(), encoding.fixed_bits() | ~encoding.fixed_mask()}) {
            if (set.length_of(word) != encoding.length()) {
                throw Error{fmt::format("the pattern of {} in {} has {} bits, but {} reads {} after such a first byte; "
                                        "give it another opcode",
                                        mnemonic, extension.name, 8 * encoding.length(), set.core().name,
                                        8 * set.length_of(word))};
            }
            ir::Decoder{set}.decode(word, 0);
        }
    }
}

} // namespace pzsim
