#include "cli/findings.hpp"

#include "cli/output.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string_view meaning(LeakKind kind) {
    switch (kind) {
    case LeakKind::Branch: return "a secret decides where control goes";
    case LeakKind::Address: return "an address outside the scratchpad depends on a secret";
    case LeakKind::Latency: return "a secret goes into an instruction whose time may depend on it";
    case LeakKind::Escape: return "a secret of the zone is stored outside it";
    default: return "a secret of the zone is still in a register when the stack leaves the scratchpad";
    }
}

std::string message(const Finding& finding) {
    const std::string registers =
        finding.registers.empty() ? "" : fmt::format(" ({})", fmt::join(finding.registers, ", "));
    return fmt::format("{}{}, {}", meaning(finding.kind), registers,
                       finding.count == 1 ? "once" : grouped(finding.count) + " times");
}

// Relative where it can be, since code scanners look for it in a checkout.
std::filesystem::path shown_path(const std::string& file) {
    std::error_code ignored;
    const std::filesystem::path path = std::filesystem::path{file}.lexically_normal();
    const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path(ignored));
    return relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::string place_text(CodePlace place) {
    place.file = shown_path(place.file);
    return describe(place);
}

std::string uri(const std::string& file) {
    const std::filesystem::path path = shown_path(file);
    std::string text = path.is_absolute() ? "file://" : "";
    for (const unsigned char letter : path.string()) {
        const bool is_plain =
            std::isalnum(letter) != 0 || std::string_view{"/-._~"}.find(char(letter)) != std::string::npos;
        text += is_plain ? std::string(1, char(letter)) : fmt::format("%{:02X}", letter);
    }
    return text;
}

Json sarif_location(const CodePlace& place, const std::string& firmware) {
    Json physical{{"artifactLocation", {{"uri", uri(place.file.empty() ? firmware : place.file)}}},
                  {"address", {{"absoluteAddress", place.pc}}}};
    if (place.line > 0) physical["region"] = {{"startLine", place.line}};
    Json location{{"physicalLocation", physical}};
    if (!place.function.empty())
        location["logicalLocations"] = Json::array({{{"name", place.function}, {"kind", "function"}}});
    return location;
}

Json sarif_result(const Finding& finding, const std::string& firmware) {
    Json frames = Json::array();
    for (const CodePlace& place : finding.stack) frames.push_back({{"location", sarif_location(place, firmware)}});
    const std::string text = fmt::format("{}: {}. The secret is from {}.", finding.instruction, message(finding),
                                         fmt::join(finding.origins, ", "));
    return {{"ruleId", leak_name(finding.kind)},
            {"level", "error"},
            {"message", {{"text", text}}},
            {"occurrenceCount", finding.count},
            {"locations", Json::array({frames[0]["location"]})},
            {"stacks", Json::array({{{"frames", frames}}})}};
}

} // namespace

std::string findings_text(const std::vector<Finding>& findings, size_t allowed) {
    std::string text;
    for (const Finding& finding : findings) {
        text += fmt::format("{}: {}\n  at      {}: {}\n", leak_name(finding.kind), message(finding),
                            place_text(finding.stack.front()), finding.instruction);
        for (const CodePlace& caller : std::span{finding.stack}.subspan(1))
            text += fmt::format("  from    {}\n", place_text(caller));
        text += fmt::format("  secret  {}\n\n", fmt::join(finding.origins, ", "));
    }
    const std::string count = findings.empty() ? "no" : grouped(findings.size());
    return text + fmt::format("{} leak{} found{}\n", count, findings.size() == 1 ? "" : "s",
                              allowed == 0 ? "" : fmt::format(", besides {} allowed", allowed));
}

Json findings_json(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json entry{{"kind", leak_name(finding.kind)}};
        entry.update(place_json(finding.stack.front()));
        entry.update({{"count", finding.count}, {"instruction", finding.instruction}, {"origins", finding.origins}});
        if (!finding.registers.empty()) entry["registers"] = finding.registers;
        for (const CodePlace& place : finding.stack) entry["stack"].push_back(place_json(place));
        list.push_back(entry);
    }
    return list;
}

Json findings_sarif(const std::vector<Finding>& findings, const std::vector<Finding>& allowed,
                    const std::string& firmware, bool ran_to_end) {
    Json rules = Json::array();
    for (const LeakKind kind : leak_kinds)
        rules.push_back({{"id", leak_name(kind)}, {"shortDescription", {{"text", meaning(kind)}}}});
    Json results = Json::array();
    for (const Finding& finding : findings) results.push_back(sarif_result(finding, firmware));
    for (const Finding& finding : allowed) {
        results.push_back(sarif_result(finding, firmware));
        results.back()["suppressions"] = Json::array({{{"kind", "external"}}});
    }
    const Json run{{"tool", {{"driver", {{"name", "pzsim"}, {"version", version()}, {"rules", rules}}}}},
                   {"invocations", Json::array({{{"executionSuccessful", ran_to_end}}})},
                   {"results", results}};
    return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

} // namespace pzsim::cli
