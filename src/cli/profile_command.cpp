#include "cli/baseline.hpp"
#include "cli/output.hpp"
#include "cli/run_addition.hpp"
#include "support/text.hpp"

#include <pzsim/profile.hpp>

#include <nlohmann/json.hpp>

namespace pzsim::cli {
namespace {

using Json = nlohmann::ordered_json;

Json with_counters(Json object, const Counters& counters) {
    object.update({{"cycles", counters.cycles},
                   {"instructions", counters.instructions},
                   {"stalls", counters.stalls},
                   {"events", counters.events}});
    return object;
}

Json counters_json(const Counters& counters) {
    return with_counters(Json::object(), counters);
}

void add_profile(Json& document, const Profile& profile) {
    const auto name = [&](size_t function) { return profile.functions[function].name; };
    const auto list = [&](const char* key, const auto& items, auto describe) {
        Json& entries = document[key] = Json::array();
        for (const auto& item : items) entries.push_back(describe(item));
    };
    list("functions", profile.functions, [](const Profile::Function& of) {
        return Json{{"name", of.name},
                    {"address", of.address},
                    {"file", of.file},
                    {"line", of.line},
                    {"calls", of.calls},
                    {"self", counters_json(of.self)},
                    {"total", counters_json(of.total)},
                    {"operations", of.operations}};
    });
    list("lines", profile.lines, [](const Profile::Line& of) {
        return with_counters({{"file", of.file}, {"line", of.line}, {"function", of.function}}, of.self);
    });
    list("code", profile.instructions, [&](const Profile::Instruction& of) {
        const CodePlace& place = of.places.front();
        return with_counters({{"pc", of.pc},
                              {"text", of.text},
                              {"unit", of.unit},
                              {"function", name(of.function)},
                              {"file", place.file},
                              {"line", place.line}},
                             of.self);
    });
    list("calls", profile.calls, [&](const Profile::Call& of) {
        return Json{{"caller", name(of.caller)},
                    {"callee", name(of.callee)},
                    {"site", of.site},
                    {"count", of.count},
                    {"total", counters_json(of.total)}};
    });
    list("units", profile.units, [](const Profile::Unit& of) {
        return Json{{"name", of.name}, {"operations", of.operations}, {"use", number_json(of.use)}};
    });
    const auto& loop = profile.hottest_loop;
    document["hottest_loop"] = !loop ? Json{}
                                     : with_counters({{"function", name(loop->function)},
                                                      {"first", loop->first},
                                                      {"last", loop->last},
                                                      {"turns", loop->turns}},
                                                     loop->self);
    document["has_all_calls"] = profile.has_all_calls;
}

std::string format_of(const ProfileOptions& options) {
    if (!options.format.empty()) return options.format;
    const std::string name = lower_case(options.output.substr(options.output.rfind('/') + 1));
    if (name.ends_with(".html") || name.ends_with(".htm")) return "html";
    return name.starts_with("callgrind.") || name.ends_with(".callgrind") ? "callgrind" : "text";
}

// Without -o, the report goes to stdout, unless it is only the default and another output does.
std::string output_of(const CommonOptions& common, const ProfileOptions& options) {
    const bool gives_way = options.format.empty() && (common.json == "-" || options.html == "-");
    return !options.output.empty() || !options.prints || gives_way ? options.output : "-";
}

class ProfiledRun final : public RunAddition {
public:
    ProfiledRun(const CommonOptions& common, const ProfileOptions& options)
        : common_(common), options_(options), format_(format_of(options)), output_(output_of(common, options)) {
        if (!options.baseline.empty()) baseline_.emplace(options.baseline, options.tolerance);
    }

    Paths paths() const override {
        return {{{"-o", output_}, {"--html", options_.html}}, {{"the baseline", options_.baseline}}};
    }

    void prepare(Machine& machine) override {
        if (baseline_)
            for (const std::string& symbol : baseline_->measured()) machine.measure(symbol);
        profiler_.emplace(machine);
    }

    Stop run(Machine& machine, uint64_t cycles) override {
        return format_ == "html" || !options_.html.empty() ? profiler_->run(cycles) : machine.run(cycles);
    }

    void collect(Machine& /*unused*/) override { profile_ = profiler_->profile(); }
    void release() override { profiler_.reset(); }

    int conclude(Json& document, std::optional<int> cut_short) override {
        if (!output_.empty()) {
            write_output(output_, format_ == "html" ? profile_as_html(profile_)
                                  : format_ == "callgrind"
                                      ? profile_as_callgrind(profile_)
                                      : profile_as_text(profile_, options_.top == 0 ? SIZE_MAX : options_.top));
        }
        if (!options_.html.empty()) write_output(options_.html, profile_as_html(profile_));
        if (!common_.json.empty() || baseline_) add_profile(document, profile_);
        flush_stdout();
        const int status = RunAddition::conclude(document, cut_short);
        // A run that failed may have skipped its work.
        if (!baseline_ || cut_short || status != 0) return status;
        return baseline_->is_met_by(document, common_.quiet) ? 0 : status::worse_than_baseline;
    }

private:
    const CommonOptions& common_;
    const ProfileOptions& options_;
    std::string format_, output_;
    std::optional<Baseline> baseline_;
    std::optional<Profiler> profiler_;
    Profile profile_;
};

} // namespace

int profile_command(const CommonOptions& common, const RunOptions& run, const ProfileOptions& options) {
    ProfiledRun addition{common, options};
    return run_with(common, run, addition);
}

} // namespace pzsim::cli
