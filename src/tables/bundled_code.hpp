// The firmware images that are built into the program, and which machines can run them.
#pragma once

#include "tables/kernel.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::tables {

// Why this build can't run the variant on that machine, or "" if it can.
std::string obstacle(const Kernel& kernel, const Variant& variant, const MachineConfig& machine);
bool has_zone(const MachineConfig& machine);
std::string program_obstacle(const std::string& image, const MachineConfig& machine);
// What built the kernels for a machine that can run some.
std::pair<std::string, std::string> compiler_and_flags(const MachineConfig& machine);

// What the linker keeps for a kernel alone.
struct Footprint {
    size_t code_bytes, data_bytes;
};

struct Code {
    Firmware firmware;
    std::string function;
    bool in_zone;
    std::optional<Footprint> footprint{}; // of those that pzsim_measure_kernels names

    // Throws the obstacle, if there is one.
    static Code bundled(const Kernel& kernel, const Variant& variant, const MachineConfig& machine);
};

// For an image that has no obstacle.
Firmware open_image(const std::string& image, const MachineConfig& machine);

} // namespace pzsim::tables
