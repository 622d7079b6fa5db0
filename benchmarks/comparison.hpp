// Tables of two commands that do the same work, side by side.
#pragma once

#include "workload.hpp"

#include <deque>

namespace pzsim::benchmark {

using Command = std::vector<std::string>;

// The shared workloads, of a billion instructions each.
inline constexpr std::array<const char*, 5> main_workloads{"aes", "branchy", "memory", "modexp", "sha256"};

// Prints a row for each pair as it is timed, with how many times as long the second command takes as the first.
class Comparison {
public:
    Comparison(std::string_view title, std::string_view first, std::string_view second, unsigned runs = 5);

    // For the files of one row.
    const test::ScratchFolder& new_folder() { return folders_.emplace_back(); }
    // Throws unless both commands print the same.
    void add(std::string_view title, const Command& first, const Command& second);
    // For commands that print different things, or may end with a status of up to `highest_status`.
    void add_unlike(std::string_view title, const Command& first, const Command& second, int highest_status = 0);
    void add(std::string_view title, double first_seconds, double second_seconds);
    // Of the rows since the last mean.
    void print_mean(std::string_view title = "geometric mean");

private:
    unsigned runs_;
    std::deque<test::ScratchFolder> folders_;
    std::vector<double> ratios_;
};

Command pzsim_run(const std::string& elf, const Command& flags = {});
// Builds `functions` different functions of 256 bytes, and calls each `passes` times.
std::string build_sprawl(const test::ScratchFolder& folder, unsigned functions, unsigned passes);
// Builds a program of workloads/rv32, or with `ticks` a portable one with a timer interrupt every 1,000 cycles.
std::string build_for_timer(const test::ScratchFolder& folder, const std::string& name, bool ticks = false);
// Makes the timer of those as slow as QEMU's.
inline constexpr const char* slow_timer = "--set=clint.cycles_per_tick=100";

} // namespace pzsim::benchmark
