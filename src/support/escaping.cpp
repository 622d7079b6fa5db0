#include "support/escaping.hpp"

#include <fmt/core.h>

namespace pzsim {

std::string escaped(std::string_view text, const std::function<std::string(char)>& escape) {
    std::string result;
    for (const char letter : text) {
        const std::string replacement = escape(letter);
        result += replacement.empty() ? std::string(1, letter) : replacement;
    }
    return result;
}

std::string html(std::string_view text) {
    return escaped(text, [](char letter) {
        return std::string_view{"&<>\"'"}.find(letter) == std::string_view::npos ? ""
                                                                                 : fmt::format("&#{};", int{letter});
    });
}

std::string csv(std::string_view text) {
    // A spreadsheet would take these for the start of a formula.
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
    return (is_formula ? "\"'" : "\"") + escaped(text, [](char letter) { return letter == '"' ? "\"\"" : ""; }) + '"';
}

std::string printable(std::string_view text) {
    const std::string quoted = fmt::format("{:?}", text);
    return quoted.substr(1, quoted.size() - 2);
}

} // namespace pzsim
