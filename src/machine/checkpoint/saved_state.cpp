#include "machine/checkpoint/saved_state.hpp"

#include <fmt/core.h>

#include <array>

namespace pzsim {
namespace {

constexpr std::string_view magic = "pzsimckp";
constexpr uint64_t newest_checkpoint_format = 1;
constexpr size_t word_bytes = 4;

constexpr auto crc_table = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t n = 0; n < table.size(); ++n) {
        table[n] = n;
        for (int bit = 0; bit < 8; ++bit) table[n] = table[n] >> 1 ^ (table[n] & 1) * 0xedb8'8320;
    }
    return table;
}();

} // namespace

uint32_t crc32_of(std::string_view bytes, uint32_t before) {
    uint32_t crc = ~before;
    for (const char byte : bytes) crc = crc >> 8 ^ crc_table[uint8_t(crc ^ uint8_t(byte))];
    return ~crc;
}

void append_number(std::string& bytes, uint64_t number, size_t size) {
    for (size_t n = 0; n < size; ++n) bytes += char(number >> 8 * n);
}

uint64_t number_in(std::string_view bytes) {
    uint64_t number = 0;
    for (size_t n = bytes.size(); n-- > 0;) number = number << 8 | uint8_t(bytes[n]);
    return number;
}

Error SavedState::damaged(std::string_view how) const {
    return Error{fmt::format("{}: it is damaged ({}); use another copy, or save it again", name, how)};
}

std::map<std::string_view, std::string_view> SavedState::fields_under(std::string_view prefix) const {
    std::map<std::string_view, std::string_view> found;
    for (auto field = fields.lower_bound(prefix); field != fields.end() && field->first.starts_with(prefix); ++field)
        found.emplace(std::string_view{field->first}.substr(prefix.size()), field->second);
    return found;
}

std::string SavedState::encode() const {
    std::string bytes{magic};
    append_number(bytes, newest_checkpoint_format, word_bytes);
    for (const auto& [key, value] : fields) {
        for (const std::string* part : {&key, &value}) {
            append_number(bytes, part->size(), word_bytes);
            bytes += *part;
        }
    }
    append_number(bytes, crc32_of(bytes), word_bytes);
    return bytes;
}

SavedState SavedState::decode(std::string name, std::string_view bytes) {
    SavedState state{std::move(name)};
    if (!bytes.starts_with(magic))
        throw Error{fmt::format("{}: this is not a checkpoint; give a file that --save-checkpoint wrote", state.name)};
    std::string_view rest = bytes.substr(0, bytes.size() - word_bytes);
    if (crc32_of(rest) != number_in(bytes.substr(rest.size()))) throw state.damaged("its checksum is wrong");

    const auto take = [&](uint64_t size) {
        if (size > rest.size()) throw state.damaged("it ends too soon");
        const std::string_view part = rest.substr(0, size);
        rest.remove_prefix(size);
        return part;
    };
    take(magic.size());
    if (const uint64_t format = number_in(take(word_bytes)); format > newest_checkpoint_format) {
        throw Error{fmt::format("{}: it has format {}, and this pzsim reads up to {}; upgrade to read it", state.name,
                                format, newest_checkpoint_format)};
    }
    while (!rest.empty()) {
        const std::string_view key = take(number_in(take(word_bytes)));
        state.fields.emplace(key, take(number_in(take(word_bytes))));
    }
    return state;
}

} // namespace pzsim
