// Small pieces of the text that users type and read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pzsim {

// "did you mean 'NAME'? " for the candidate nearest to `typed`, or "" if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

// Such as "9,215,168", in any locale.
std::string grouped(uint64_t number);

// In decimal, or in hex after 0x; underscores may group the digits.
std::optional<uint64_t> parse_count(std::string_view typed);
std::optional<uint32_t> parse_address(std::string_view typed);

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

} // namespace pzsim
