// Keeps users' text, such as symbols and paths, plain text in each kind of output.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pzsim {

// Replaces each letter for which `escape` returns something.
std::string escaped(std::string_view text, const std::function<std::string(char)>& escape);

// For an element or a quoted attribute.
std::string html(std::string_view text);
// A whole field, with its quotes.
std::string csv(std::string_view text);
// Valid UTF-8 without control characters: the rest is spelt as in C.
std::string printable(std::string_view text);

} // namespace pzsim
