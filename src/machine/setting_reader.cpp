#include "machine/setting_reader.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

namespace pzsim {
namespace {

std::optional<int64_t> parse_number(std::string_view typed, bool is_size) {
    std::string text = lower_case(typed);
    std::erase(text, ' ');
    // A size may be 4K, as in a link script. Elsewhere, as in a clock's 50M, that would be misread.
    if (is_size && (text.ends_with('k') || text.ends_with('m') || text.ends_with('g'))) text += 'b';
    int shift = 0;
    for (const auto& [unit, bits] :
         {std::pair{"kib", 10}, {"kb", 10}, {"mib", 20}, {"mb", 20}, {"gib", 30}, {"gb", 30}}) {
        if (shift != 0 || !text.ends_with(unit)) continue;
        text.resize(text.size() - std::string_view{unit}.size());
        shift = bits;
    }
    const bool is_negative = shift == 0 && text.starts_with('-');
    const std::optional<uint64_t> count = parse_count(text.substr(is_negative ? 1 : 0));
    if (!count || *count > uint64_t{INT64_MAX} >> shift) return std::nullopt;
    return is_negative ? -int64_t(*count) : int64_t(*count) << shift;
}

std::string shown(const Setting& value) {
    return std::visit([](const auto& plain) { return fmt::format("'{}'", plain); }, value);
}

} // namespace

template <class TomlTable>
void SettingReader::add_table(const TomlTable& table, const std::string& prefix) {
    constexpr size_t longest_key = 200;
    for (const auto& [name, node] : table) {
        const std::string key = prefix + lower_case(name.str());
        const size_t line = name.source().begin.line;
        const std::string origin = fmt::format("{}:{}", file_name_, line);
        if (key.size() > longest_key)
            throw Error{fmt::format("{}: a key is longer than {} characters; shorten it", origin, longest_key)};
        if (node.is_table()) {
            add_table(*node.as_table(), key + ".");
            continue;
        }
        Setting value;
        if (node.is_boolean()) {
            value = node.as_boolean()->get();
        } else if (const auto number = node.template value<int64_t>()) {
            value = *number;
        } else if (node.is_string()) {
            value = node.as_string()->get();
        } else {
            throw Error{fmt::format("{}: give {} a whole number, true, false or text in quotes", origin, key)};
        }
        if (!given_.emplace(key, Given{value, origin, line}).second)
            throw Error{fmt::format("{}: {} is set twice; remove one", origin, key)};
    }
}

SettingReader::SettingReader(std::string_view toml_text, const std::string& file_name) : file_name_(file_name) {
    try {
        add_table(toml::parse(toml_text), "");
    } catch (const toml::parse_error& problem) {
        throw Error{fmt::format("{}:{}: {}; a machine file is TOML in UTF-8, such as 'pzsim machines zone' prints",
                                file_name, problem.source().begin.line, problem.description())};
    }
}

void SettingReader::override_with(std::string_view assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw Error{fmt::format("--set {}: give KEY=VALUE, such as zone.multiplier.latency=8", assignment)};
    std::string_view value = trimmed(assignment.substr(equals + 1));
    if (value.size() >= 2 && value.find_first_of("\"'") == 0 && value.back() == value.front())
        value = value.substr(1, value.size() - 2);
    given_[lower_case(trimmed(assignment.substr(0, equals)))] = {std::string{value},
                                                                 fmt::format("--set {}", assignment), next_order_++};
}

const Setting* SettingReader::find(const std::string& key, bool required) const {
    if (const auto entry = given_.find(key); entry != given_.end()) return &entry->second.value;
    if (!required) return nullptr;
    throw Error{fmt::format("{}: the setting {} is missing; add it, or mend its spelling", file_name_, key)};
}

int64_t SettingReader::number(const std::string& key, std::optional<int64_t> fallback, int64_t least, int64_t most) {
    std::optional<int64_t> value = fallback;
    if (const Setting* given = find(key, !fallback)) {
        const auto* text = std::get_if<std::string>(given);
        const auto* plain = std::get_if<int64_t>(given);
        value = text != nullptr    ? parse_number(*text, key.ends_with(".size"))
                : plain != nullptr ? std::optional{*plain}
                                   : std::nullopt;
        if (!value || *value < least || *value > most)
            throw refusal(key,
                          fmt::format("{} is {}; give a whole number from {} to {}", key, shown(*given), least, most));
    }
    resolved_[key] = *value;
    return *value;
}

bool SettingReader::flag(const std::string& key, bool fallback) {
    bool value = fallback;
    if (const Setting* given = find(key, false)) {
        const std::string word = lower_case(shown(*given));
        value = word == "'true'";
        if (!value && word != "'false'") throw refusal(key, fmt::format("{} is {}; give true or false", key, word));
    }
    resolved_[key] = value;
    return value;
}

std::string SettingReader::text(const std::string& key, std::optional<std::string> fallback) {
    if (const Setting* given = find(key, !fallback)) {
        if (!std::holds_alternative<std::string>(*given))
            throw refusal(key, fmt::format("{} is {}; give text in quotes", key, shown(*given)));
        fallback = std::get<std::string>(*given);
    }
    resolved_[key] = *fallback;
    return *fallback;
}

size_t SettingReader::choice(const std::string& key, const std::vector<std::string_view>& options, size_t fallback) {
    const std::string value = lower_case(trimmed(text(key, std::string{options[fallback]})));
    const auto chosen = std::ranges::find(options, value);
    if (chosen == options.end())
        throw refusal(key, fmt::format("{} is '{}'; give one of {}", key, value, fmt::join(options, ", ")));
    resolved_[key] = value;
    return static_cast<size_t>(chosen - options.begin());
}

std::vector<std::string> SettingReader::tables_under(const std::string& prefix) const {
    std::vector<std::string> names;
    for (const auto& [key, given] : given_) {
        const size_t start = prefix.size() + 1;
        const size_t end = key.find('.', start);
        if (!key.starts_with(prefix + ".") || end == std::string::npos) continue;
        std::string name = key.substr(start, end - start);
        if (names.empty() || names.back() != name) names.push_back(std::move(name));
    }
    return names;
}

Error SettingReader::refusal(const std::string& key, std::string_view problem) const {
    const auto entry = given_.find(key);
    return Error{fmt::format("{}: {}", entry == given_.end() ? file_name_ : entry->second.origin, problem)};
}

const std::string& SettingReader::later_of(const std::string& first, const std::string& second) const {
    const auto order = [&](const std::string& key) { return given_.contains(key) ? given_.at(key).order : 0; };
    return order(first) > order(second) ? first : second;
}

std::map<std::string, Setting> SettingReader::finish() {
    for (const auto& [key, given] : given_) {
        if (resolved_.contains(key)) continue;
        std::vector<std::string> known;
        for (const auto& [name, value] : resolved_) known.push_back(name);
        throw refusal(
            key, fmt::format("there is no setting {}; {}docs/machines.md lists them all", key, suggestion(key, known)));
    }
    return std::move(resolved_);
}

} // namespace pzsim
