#include "machine/checkpoint/identity.hpp"

#include <fmt/format.h>

#include <set>

namespace pzsim {
namespace {

constexpr std::string_view setting_prefix = "setting.";

std::string toml_string(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const bool is_plain = uint8_t(letter) >= ' ' && letter != '"' && letter != '\\' && letter != '\x7f';
        result += is_plain ? std::string(1, letter) : fmt::format("\\u{:04x}", int{letter});
    }
    return result + '"';
}

std::string toml_value(const Setting& setting) {
    if (const auto* text = std::get_if<std::string>(&setting)) return toml_string(*text);
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, setting);
}

std::set<std::string> address_map(const System& system) {
    std::set<std::string> entries;
    const auto add = [&](const std::string& what, AddressRange range) {
        entries.insert(fmt::format("0x{:08x}-0x{:08x} {}", range.begin, range.end - 1, what));
    };
    // Whether the host lends the RAM makes no difference to the guest.
    AddressSet ram = system.memory.ram();
    for (const Memory::Loan& loan : system.memory.loans())
        loan.is_writable ? ram.insert(loan.range) : add("ROM", loan.range);
    for (const AddressRange& range : ram.ranges()) add("RAM", range);
    for (const Bus::Slot& slot : system.bus.slots()) add(slot.name, slot.range);
    return entries;
}

// Of what is loaded, so that it survives stripping the file.
std::string firmware_checksum(const ElfImage& image) {
    uint32_t crc = 0;
    for (const auto& [range, bytes] : image.segments()) {
        crc = crc32_of(fmt::format("{:08x}", range.begin), crc);
        crc = crc32_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, crc);
    }
    return fmt::format("{:08x}", crc);
}

// A later release may have settings that the checkpoint lacks, but the parts that a user adds must be in both.
bool adds_a_part(const std::string& key, const Setting& value, const SavedState& state) {
    if (key.ends_with(".enabled")) return value == Setting{true};
    const std::string table = key.substr(0, key.find('.', key.find('.') + 1) + 1);
    return (key.starts_with("group.") || key.starts_with("memory.")) &&
           state.fields_under(std::string{setting_prefix} + table).empty();
}

} // namespace

void save_identity(const System& system, const ElfImage* image, SavedState& state) {
    for (const auto& [key, value] : system.spec.settings)
        state.fields[std::string{setting_prefix} + key] = toml_value(value);
    for (const std::string& entry : address_map(system)) state.fields["map." + entry];
    if (image != nullptr) state.fields["firmware"] = firmware_checksum(*image);
}

void check_identity(const System& system, const ElfImage* image, const SavedState& state) {
    const auto other_machine = [&](const std::string& difference) {
        return Error{fmt::format("{}: it is from another machine: {}; restore it on the machine that saved it",
                                 state.name, difference)};
    };
    const auto saved = state.fields_under(setting_prefix);
    if (saved.empty()) throw state.damaged("it has no settings");
    const auto& settings = system.spec.settings;
    for (const auto& [key, value] : saved) {
        if (key == "name" || key == "description" || key == "format") continue;
        const auto own = settings.find(std::string{key});
        const std::string here = own == settings.end() ? "not set" : toml_value(own->second);
        if (here != value) throw other_machine(fmt::format("{} is {} there and {} here", key, value, here));
    }
    for (const auto& [key, value] : settings)
        if (!saved.contains(key) && adds_a_part(key, value, state)) throw other_machine(key + " is not set there");

    std::set<std::string> entries = address_map(system);
    for (const auto& entry : state.fields_under("map."))
        if (entries.erase(std::string{entry.first}) == 0)
            throw other_machine(fmt::format("only it has {}", entry.first));
    if (!entries.empty()) throw other_machine("it lacks " + *entries.begin());

    const auto firmware = state.fields.find("firmware");
    if (image != nullptr && firmware != state.fields.end() && firmware->second != firmware_checksum(*image)) {
        throw Error{fmt::format("{}: it was saved with other firmware than {}; load the same build as then", state.name,
                                image->name())};
    }
}

std::string saved_machine_file(const SavedState& state) {
    std::string text;
    for (const auto& [dotted, value] : state.fields_under(setting_prefix)) {
        std::string_view key = dotted;
        for (size_t dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.')) {
            text += toml_string(key.substr(0, dot)) + '.';
            key.remove_prefix(dot + 1);
        }
        text += fmt::format("{} = {}\n", toml_string(key), value);
    }
    return text;
}

} // namespace pzsim
