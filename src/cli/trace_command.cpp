#include "cli/output.hpp"
#include "cli/run_addition.hpp"
#include "support/output_file.hpp"

#include <fmt/core.h>

namespace pzsim::cli {
namespace {

class Trace final : public RunAddition {
public:
    Trace(const TraceOptions& options, const std::string& path) : options_(options), path_(path.empty() ? "-" : path) {}

    Paths paths() const override { return {{{"the trace", path_}}}; }

    void prepare(Machine& machine) override {
        if (path_ != "-") file_.emplace(path_);
        tracer_.emplace(machine, options_, [this](std::string_view piece) {
            if (file_) return file_->write(piece);
            write_output(path_, piece);
            flush_stdout();
        });
    }

    Stop run(Machine&, uint64_t cycles) override { return tracer_->run(cycles); }
    std::string_view own_reason() const override { return end_cycle_ == options_.to_cycle ? "to-cycle" : ""; }

    void collect(Machine& machine) override {
        tracer_->finish();
        uncalled_ = tracer_->uncalled();
        end_cycle_ = machine.cycles();
    }
    void release() override { tracer_.reset(); }

    int conclude(nlohmann::ordered_json& document, std::optional<int> cut_short) override {
        if (!cut_short && !uncalled_.empty()) throw never_called("--only", uncalled_.front());
        if (!cut_short && end_cycle_ <= options_.from_cycle)
            throw Error{fmt::format("the run took only {} cycles; give a lower --from-cycle", end_cycle_)};
        if (file_) file_->commit();
        return RunAddition::conclude(document, cut_short);
    }

private:
    const TraceOptions& options_;
    std::string path_;
    std::optional<DraftFile> file_;
    std::optional<Tracer> tracer_;
    std::vector<std::string> uncalled_;
    uint64_t end_cycle_ = 0;
};

} // namespace

int trace_command(const CommonOptions& common, const RunOptions& run, const TraceOptions& options,
                  const std::string& path) {
    Trace trace{options, path};
    return run_with(common, run, trace);
}

} // namespace pzsim::cli
