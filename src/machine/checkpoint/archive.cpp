#include "machine/checkpoint/archive.hpp"

namespace pzsim {

Error Archive::bad_value(std::string_view name) const {
    return state_.damaged(prefix_ + std::string{name} + " has an impossible value");
}

void Archive::text(std::string_view name, std::string& value) const {
    const std::string key = prefix_ + std::string{name};
    if (target_ != nullptr) {
        target_->fields[key] = value;
    } else if (const auto field = state_.fields.find(key); field != state_.fields.end()) {
        value = field->second;
    }
}

void Archive::range(std::string_view name, AddressRange& value) const {
    under(name).number("end", value.end, address_space_bytes);
    under(name).number("begin", value.begin, value.end);
}

uint64_t Archive::exchange(std::string_view name, uint64_t value, uint64_t most) const {
    exchange_all(name, {&value, 1}, most);
    return value;
}

void Archive::exchange_all(std::string_view name, std::span<uint64_t> values, uint64_t most) const {
    constexpr size_t size = sizeof(uint64_t);
    size_t used = values.size();
    while (used > 0 && values[used - 1] == 0) --used;
    std::string bytes;
    for (const uint64_t value : values.first(used)) append_number(bytes, value, size);
    bytes.resize(bytes.find_last_not_of('\0') + 1);
    text(name, bytes);
    if (!is_restoring()) return;

    if (bytes.size() > size * values.size()) throw bad_value(name);
    std::ranges::fill(values, 0);
    for (size_t n = 0; size * n < bytes.size(); ++n) {
        values[n] = number_in(std::string_view{bytes}.substr(size * n, size));
        if (values[n] > most) throw bad_value(name);
    }
}

} // namespace pzsim
