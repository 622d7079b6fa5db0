// Runs every group of benchmarks, or those that the arguments name.
#include "groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

using namespace pzsim::benchmark;

namespace {

struct Group {
    std::string_view name;
    void (*run)();
};

constexpr std::array<Group, 18> groups{{{"main", time_main_programs},
                                        {"programs", time_other_programs},
                                        {"flags", time_other_flags},
                                        {"cold", time_cold_code},
                                        {"board", time_board_programs},
                                        {"cores", time_other_cores},
                                        {"machines", time_other_machines},
                                        {"start-up", time_start_up},
                                        {"interrupts", time_interrupts},
                                        {"zone", time_zone_kernels},
                                        {"analyses", time_analyses},
                                        {"growth", time_growth},
                                        {"rtl", time_rtl_presets},
                                        {"reference", time_reference_engine},
                                        {"records", time_records},
                                        {"commit-log", time_commit_log},
                                        {"gdb", time_debugger},
                                        {"library", time_library}}};

} // namespace

int main(int count, char** arguments) {
    const std::span wanted{arguments + 1, arguments + count};
    for (const std::string_view name : wanted) {
        if (std::ranges::count(groups, name, &Group::name) > 0) continue;
        fmt::print(stderr, "there is no group '{}'; give none, or some of these:", name);
        for (const Group& group : groups) fmt::print(stderr, " {}", group.name);
        fmt::print(stderr, "\n");
        return 2;
    }
    try {
        for (const Group& group : groups)
            if (wanted.empty() || std::ranges::count(wanted, group.name) > 0) group.run();
        return 0;
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "%s\n", problem.what());
        return 1;
    }
}
