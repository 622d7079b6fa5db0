#include "api/machine_parts.hpp"

namespace pzsim {
namespace {

AddressRange object_range(const System& system, const ElfImage& image, std::string_view name) {
    const Symbol& symbol = image.symbol(name);
    const auto range = AddressRange::at(symbol.address, symbol.size);
    if (symbol.size == 0) {
        throw Error{fmt::format("{}: the symbol '{}' has no size; name a C object, or give it one with .size",
                                image.name(), name)};
    }
    if (!system.is_ram(range))
        throw Error{fmt::format("{}: '{}' does not lie in RAM; name a global or static object", image.name(), name)};
    return range;
}

} // namespace

std::string_view leak_name(LeakKind kind) {
    constexpr std::array<std::string_view, leak_kinds.size()> names{"branch", "address", "latency", "escape",
                                                                    "residue"};
    return names.at(size_t(kind));
}

LeakCheck::LeakCheck(Machine& machine) : parts_(machine.parts_.get()) {
    parts_->loaded_image("check for leaks");
    if (!parts_->system.memory.loans().empty())
        throw Error{"a leak check can't follow secrets through the host's memory; use the machine's own RAM"};
    if (!parts_->tracker) parts_->tracker.emplace(parts_->system, [parts = parts_] { return parts->backtrace(); });
}

void LeakCheck::secret_symbol(std::string_view symbol) {
    parts_->tracker->mark_secret(object_range(parts_->system, *parts_->image, symbol), std::string{symbol}, true);
}

void LeakCheck::public_symbol(std::string_view symbol) {
    parts_->tracker->mark_public(object_range(parts_->system, *parts_->image, symbol), true);
}

void LeakCheck::mark_secret(Address address, uint32_t size, const std::string& origin) {
    parts_->check_ram(address, size);
    parts_->tracker->mark_secret(AddressRange::at(address, size), origin, false);
}

void LeakCheck::mark_public(Address address, uint32_t size) {
    parts_->check_ram(address, size);
    parts_->tracker->mark_public(AddressRange::at(address, size), false);
}

bool LeakCheck::has_read_secret() const {
    return parts_->tracker->has_read_secret();
}

std::vector<Finding> LeakCheck::findings() const {
    return parts_->tracker->findings();
}

uint64_t LeakCheck::secret_bits_of_register(std::string_view name, unsigned part) const {
    const ir::RegisterInfo& info = parts_->find_register(name, part);
    return parts_->system.memory.read_state(info.offset + 8 * part - secrets::mask_distance, info.part_bits());
}

uint8_t LeakCheck::secret_bits_at(Address address) const {
    return parts_->system.memory.shadow()->plane(secrets::Mask)[address];
}

} // namespace pzsim
