#include "cli/output_paths.hpp"

#include "support/output_file.hpp"
#include "support/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

namespace fs = std::filesystem;

void check_file(const NamedPath& output, const std::vector<NamedPath>& inputs) {
    if (output.path.starts_with("--"))
        throw Error{
            fmt::format("{} has the flag {} for a path; give it a file, or - for stdout", output.name, output.path)};
    check_output_file(output.path);
    for (const NamedPath& input : inputs) {
        if (std::error_code ignored; !fs::equivalent(output.path, input.path, ignored)) continue;
        throw Error{fmt::format("{}: {} would replace {}; give it another path", output.path, output.name, input.name)};
    }
}

} // namespace

bool check_paths(const CommonOptions& common, Paths paths) {
    paths.outputs.push_back({"--json", common.json});
    if (std::ranges::count(MachineConfig::preset_names(), lower_case(common.machine)) == 0)
        paths.inputs.push_back({"the machine file", common.machine});
    for (const std::string& plugin : common.plugins) paths.inputs.push_back({"the plug-in", plugin});

    std::map<std::string, std::string_view> taken;
    for (const NamedPath& output : paths.outputs) {
        if (output.path.empty() || output.path == "/dev/null") continue;
        const bool is_stdout = output.path == "-";
        if (!is_stdout) check_file(output, paths.inputs);
        std::error_code ignored;
        const fs::path place = is_stdout ? "-" : fs::weakly_canonical(fs::absolute(output.path), ignored);
        if (const auto [first, is_new] = taken.emplace(place.empty() ? output.path : place.string(), output.name);
            !is_new) {
            throw Error{fmt::format("{} and {} both name {}; give each its own file", first->second, output.name,
                                    is_stdout ? "stdout" : output.path)};
        }
    }
    return taken.contains("-");
}

void write_output(const std::string& path, std::string_view text) {
    if (path == "-") {
        std::fwrite(text.data(), 1, text.size(), stdout);
    } else if (!path.empty()) {
        write_output_file(path, text);
    }
}

void write_json(const std::string& path, const nlohmann::ordered_json& document) {
    // Symbols and paths need not be UTF-8.
    if (!path.empty())
        write_output(path, document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

} // namespace pzsim::cli
