// Help for messages about names that users typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pzsim {

// "did you mean 'NAME'? " for the candidate nearest to `typed`, or "" if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

} // namespace pzsim
