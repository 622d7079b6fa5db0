#include "support/input_file.hpp"
#include "support/text.hpp"

#include <pzsim/allow_list.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace pzsim {

void AllowList::add_file(const std::filesystem::path& path) {
    constexpr size_t largest_kib = 1024;
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    std::error_code ignored;
    if (std::filesystem::file_size(path, ignored) == 0) return;
    const std::string text = read_input_file(path, "a list of allowed findings", largest_kib);
    size_t number = 0;
    for (size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; at < text.size();) {
        const std::string_view whole = std::string_view{text}.substr(at, text.find_first_of("\r\n", at) - at);
        at += whole.size();
        at += text.compare(at, 2, "\r\n") == 0 ? 2 : 1;
        const std::string origin = fmt::format("{}:{}", path.string(), ++number);
        const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
        if (line.empty()) continue;
        const size_t gap = std::min(line.find_first_of(" \t"), line.size());
        const auto* const kind = std::ranges::find(leak_kinds, lower_case(line.substr(0, gap)), leak_name);
        std::string name{trimmed(line.substr(gap))};
        if (kind == leak_kinds.end() || name.empty()) {
            throw Error{fmt::format("{}: write 'KIND FUNCTION' or 'KIND FILE:LINE' in UTF-8, where KIND is branch, "
                                    "address, latency, escape or residue",
                                    origin)};
        }
        uint32_t source_line = 0;
        const size_t colon = name.rfind(':');
        const char* const end = name.data() + name.size();
        if (colon != std::string::npos && std::from_chars(&name[colon + 1], end, source_line).ptr == end &&
            source_line > 0) {
            name.resize(colon);
            std::ranges::replace(name, '\\', '/');
            name = std::filesystem::path{name}.lexically_normal();
        }
        entries_.push_back({origin, *kind, name, source_line});
    }
}

bool AllowList::Entry::allows(const Finding& finding) const {
    // Inlined code has several places with the instruction's own address, and any of them will do.
    return finding.kind == kind && std::ranges::any_of(finding.stack, [&](const CodePlace& place) {
               if (place.pc != finding.stack.front().pc) return false;
               if (line == 0) return place.function == name;
               return place.line == line && (place.file == name || place.file.ends_with("/" + name));
           });
}

bool AllowList::allows(const Finding& finding) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.allows(finding); });
}

std::vector<std::string> AllowList::unused(const std::vector<Finding>& findings) const {
    std::vector<std::string> origins;
    for (const Entry& entry : entries_)
        if (std::ranges::none_of(findings, [&](const Finding& finding) { return entry.allows(finding); }))
            origins.push_back(entry.origin);
    return origins;
}

} // namespace pzsim
