#pragma once

#include "cli/commands.hpp"

#include <nlohmann/json_fwd.hpp>

namespace pzsim::cli {

// What a command that is `run` and more does besides.
class RunAddition {
public:
    virtual bool takes_stdout() const = 0;
    // After the firmware is loaded, and after it has run.
    virtual void prepare(Machine& machine) = 0;
    virtual void collect(Machine& machine) = 0;
    // Before the machine goes, even after an error.
    virtual void release() {}
    // One slice of the run.
    virtual Stop run(Machine& machine, uint64_t cycles) { return machine.run(cycles); }
    // If run() has ended the run for a reason of its own, a word for that.
    virtual std::string_view own_reason() const { return ""; }
    // Returns the exit status. `cut_short` is pzsim's own, if the guest did not come to its end.
    // By default the status is that of `run`.
    virtual int conclude(nlohmann::ordered_json& document, std::optional<int> cut_short);

protected:
    ~RunAddition() = default;
};

int run_with(const CommonOptions& common, const RunOptions& options, RunAddition* addition);

} // namespace pzsim::cli
