// Builds the programs in workloads/, and times whole processes.
#pragma once

#include "support/tools.hpp"

#include <functional>

namespace pzsim::benchmark {

// The core, which is RV32 unless it is named, and how a workload prints and exits.
enum class Host { LinuxCalls, Htif, XtensaLinux, OpenRiscLinux };

// Returns the ELF file's path. `flags` come last, so they override -O2, -march=rv32im and the size, -DN.
std::string build_workload(const test::ScratchFolder& folder, const std::string& name, Host host,
                           const std::vector<std::string>& flags = {});

// The same for any source file that defines workload().
std::string build_program(const test::ScratchFolder& folder, const std::string& source, Host host,
                          const std::vector<std::string>& flags = {});

struct Timing {
    double cpu_seconds; // user and system; the least of the runs, since other load only ever adds
    std::string output;
};

// Takes turns among the commands, so that a change in the machine's speed hits all alike. Throws if one ends
// with a status above `highest_status`.
std::vector<Timing> time_commands(const std::vector<std::vector<std::string>>& commands, unsigned runs,
                                  int highest_status = 0);

// Of work in this process.
double cpu_seconds(const std::function<void()>& work);
// The command must print nothing to stderr.
double peak_megabytes(const std::vector<std::string>& command);

double geometric_mean(const std::vector<double>& values);

} // namespace pzsim::benchmark
