// One function for each command. It returns the exit status, and throws pzsim::Error to refuse.
#pragma once

#include <pzsim/trace.hpp>

namespace pzsim::cli {

namespace status {
constexpr int leak = 1;
constexpr int wrong_result = 1;
constexpr int worse_than_baseline = 123;
constexpr int limit_reached = 124;
constexpr int refused = 125;
constexpr int guest_fault = 126;
constexpr int signalled = 128; // plus the number of the signal
} // namespace status

// The flags that mean the same in every command. Empty strings were not given.
struct CommonOptions {
    std::string machine;
    std::vector<std::string> settings;
    std::vector<std::string> plugins;
    Engine engine = default_engine();
    std::string json;
    std::optional<uint64_t> max_cycles;
    bool quiet = false;

    MachineConfig open_machine(std::string_view fallback) const {
        return MachineConfig::open(machine.empty() ? fallback : machine, settings, {plugins.begin(), plugins.end()});
    }
};

struct RunOptions {
    std::string firmware;
    Placement placement;
    std::optional<std::string> folder;
    std::vector<std::string> stop_at;
    std::string signature;
    std::string restore, save_checkpoint;
    std::vector<std::string> arguments;
    std::vector<std::string> measure;
};

struct CheckOptions {
    std::vector<std::string> secrets, publics, allow;
    std::string sarif;
};

struct ProfileOptions {
    bool prints = true; // `run` profiles only to compare with a baseline
    std::string format; // text, callgrind or html; by default what the output's name suggests
    std::string output, html;
    size_t top = 20; // 0: all
    std::string baseline, tolerance;
};

struct KernelOptions {
    std::string name;
    std::vector<std::string> inputs; // KEY=VALUE
    std::string variant;
    std::string firmware;
    std::vector<std::string> measure;
    bool decrypt = false;
    bool check = false;
    bool list = false;
};

struct TablesOptions {
    std::vector<std::string> prefixes;
    std::string format = "text"; // or csv, markdown, latex
    std::string html;
    uint64_t seed = 1;
    unsigned jobs = 0; // 0: one for each processor
};

struct CompareOptions {
    std::vector<std::string> firmware;
    std::vector<std::string> arguments;
    std::vector<std::string> measure;
    std::string format = "text";
};

int run_command(const CommonOptions& common, const RunOptions& options);
int check_command(const CommonOptions& common, const RunOptions& run, const CheckOptions& options);
int profile_command(const CommonOptions& common, const RunOptions& run, const ProfileOptions& options);
int gdb_command(const CommonOptions& common, const RunOptions& run, uint16_t port);
int trace_command(const CommonOptions& common, const RunOptions& run, const TraceOptions& options,
                  const std::string& path);
int kernel_command(const CommonOptions& common, const KernelOptions& options);
int tables_command(const CommonOptions& common, const TablesOptions& options);
int sweep_command(const CommonOptions& common, const TablesOptions& options, const RunOptions& run,
                  const std::vector<std::string>& vary);
int compare_command(const CommonOptions& common, const CompareOptions& options);
int cc_command(const CommonOptions& common, const std::vector<std::string>& compiler_arguments);
int machines_command(const std::string& name);
int draft_command(const std::string& firmware, const Placement& placement);
int disasm_command(const CommonOptions& common, const std::string& firmware, const Placement& placement);

} // namespace pzsim::cli
