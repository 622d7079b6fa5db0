#pragma once

#include "support/tools.hpp"

namespace pzsim::test {

// Returns the path of the pinned Spike, which is for x86-64.
inline std::string fetch_spike() {
    const std::string folder = PZSIM_SPIKE_FOLDER;
    run_tool({PZSIM_CMAKE, "-DFOLDER=" + folder, "-P", source_path("tests/tracing/fetch_spike.cmake")});
    return folder + "/spike";
}

} // namespace pzsim::test
