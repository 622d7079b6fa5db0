#pragma once

#include "cli/commands.hpp"

namespace pzsim::cli {

struct ProfileOptions {
    bool prints = true; // `run` profiles only to compare with a baseline
    std::string format; // text, callgrind or html; by default what the output's name suggests
    std::string output, html;
    size_t top = 20; // 0: all
    std::string baseline, tolerance;
};

int profile_command(const CommonOptions& common, const RunOptions& run, const ProfileOptions& options);

} // namespace pzsim::cli
