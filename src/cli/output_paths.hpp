// The files that a command writes. The path "-" is stdout, and an empty one was not given.
#pragma once

#include "cli/commands.hpp"

#include <nlohmann/json_fwd.hpp>

namespace pzsim::cli {

struct NamedPath {
    std::string_view name; // its flag, or words such as "the firmware"
    std::string path;
};

struct Paths {
    std::vector<NamedPath> outputs, inputs{};
};

// Call it before the work. Throws Error if an output can't be written, or would replace an input or another output.
// It adds the paths in `common`, and returns whether stdout is one of the outputs.
bool check_paths(const CommonOptions& common, Paths paths);

// An old file stays whole until the new one has replaced it. Without a path, both do nothing.
void write_output(const std::string& path, std::string_view text);
void write_json(const std::string& path, const nlohmann::ordered_json& document);

} // namespace pzsim::cli
