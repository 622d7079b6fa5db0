#pragma once

#include "cli/output_paths.hpp"

namespace pzsim::cli {

// What a command that is `run` and more does besides. By itself it adds nothing.
class RunAddition {
public:
    virtual ~RunAddition() = default;

    // Besides those of `run`.
    virtual Paths paths() const { return {}; }
    // After the firmware is loaded, and after it has run.
    virtual void prepare(Machine&) {}
    virtual void collect(Machine&) {}
    // Before the machine goes, even after an error.
    virtual void release() {}
    // One slice of the run.
    virtual Stop run(Machine& machine, uint64_t cycles) { return machine.run(cycles); }
    // If run() has ended the run for a reason of its own, a word for that.
    virtual std::string_view own_reason() const { return ""; }
    // Returns the exit status. `cut_short` is pzsim's own, if the guest did not come to its end.
    // By default the status is that of `run`.
    virtual int conclude(nlohmann::ordered_json& document, std::optional<int> cut_short);
};

int run_with(const CommonOptions& common, const RunOptions& options, RunAddition& addition);
// For a function that `flag` names.
Error never_called(std::string_view flag, std::string_view name);

} // namespace pzsim::cli
