// What several commands show alike: progress, rows of a summary, and pieces of JSON.
#pragma once

#include <pzsim/pzsim.hpp>

#include <nlohmann/json_fwd.hpp>

#include <chrono>

namespace pzsim::cli {

// A status line on stderr for long runs. It shows only on a terminal, only after half a second, and is wiped at the
// end.
class ProgressLine {
public:
    explicit ProgressLine(bool quiet);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    void show(std::string_view text);
    void clear();

private:
    bool enabled_;
    bool visible_ = false;
    std::chrono::steady_clock::time_point next_update_;
};

// Throws Error if anything that went to stdout was lost.
void flush_stdout();

// Rows of a summary, on stderr.
void print_count(std::string_view label, uint64_t count, std::string_view remark = "");
void print_cycles(const MachineConfig& config, uint64_t cycles, uint64_t instructions);
void print_regions(const std::map<std::string, Region>& regions);

std::string_view engine_name(Engine engine);
// Counts stay whole numbers.
nlohmann::ordered_json number_json(std::optional<double> value);
nlohmann::ordered_json place_json(const CodePlace& place);
nlohmann::ordered_json settings_json(const MachineConfig& config);
nlohmann::ordered_json regions_json(const std::map<std::string, Region>& regions);

} // namespace pzsim::cli
