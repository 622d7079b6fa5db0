#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>

namespace pzsim {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t n = 1; n < row.size(); ++n) {
            const size_t replaced = diagonal + (letter == to[n - 1] ? 0 : 1);
            diagonal = std::exchange(row[n], std::min({replaced, row[n] + 1, row[n - 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates) {
    const std::string wanted = lower_case(typed.substr(0, 200));
    const std::string* nearest = nullptr;
    size_t least = std::max<size_t>(2, wanted.size() / 3) + 1;
    for (const std::string& candidate : candidates) {
        const size_t distance = edit_distance(wanted, lower_case(candidate));
        if (distance < least && distance < wanted.size()) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest == nullptr ? "" : "did you mean '" + *nearest + "'? ";
}

std::string grouped(uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::optional<uint64_t> parse_count(std::string_view typed) {
    std::string digits = lower_case(trimmed(typed));
    std::erase(digits, '_');
    const bool is_hex = digits.starts_with("0x");
    const char* const end = digits.data() + digits.size();
    uint64_t number = 0;
    const auto [rest, failure] = std::from_chars(digits.data() + (is_hex ? 2 : 0), end, number, is_hex ? 16 : 10);
    return failure == std::errc{} && rest == end ? std::optional{number} : std::nullopt;
}

std::optional<uint32_t> parse_address(std::string_view typed) {
    const std::optional<uint64_t> number = parse_count(typed);
    return number && *number <= UINT32_MAX ? std::optional{uint32_t(*number)} : std::nullopt;
}

std::string lower_case(std::string_view text) {
    std::string result{text};
    for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

} // namespace pzsim
