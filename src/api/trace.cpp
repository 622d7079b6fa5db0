#include "analysis/trace/writers.hpp"
#include "api/machine_parts.hpp"

#include <pzsim/trace.hpp>

namespace pzsim {
namespace {

// The pipeline is watched from this long before a window, to know since when its first instructions have waited.
constexpr uint64_t lead_cycles = 1000;

std::unique_ptr<TraceWriter> make_writer(TraceFormat format, TraceContext& context) {
    switch (format) {
    case TraceFormat::Spike: return make_commit_log(context);
    case TraceFormat::Konata: return make_konata_log(context);
    case TraceFormat::Perfetto: return make_perfetto_trace(context);
    default: return make_diagram(context);
    }
}

} // namespace

class Tracer::State {
public:
    State(Machine& machine, const TraceOptions& options, std::function<void(std::string_view)> write)
        : machine_(machine), parts_(MachineAccess::parts_of(machine)), options_(options),
          follows_stages_(options.format != TraceFormat::Spike),
          first_cycle_(options.from_cycle - std::min(options.from_cycle, follows_stages_ ? lead_cycles : 0)),
          context_(parts_.system, parts_.loaded_image("trace"), std::move(write)) {
        if (options.from_cycle >= options.to_cycle) {
            throw Error{fmt::format("no cycle lies from {} up to {}; let the window end after it begins",
                                    options.from_cycle, options.to_cycle)};
        }
        for (const std::string& name : options.only) calls_.measure(parts_.image->symbol(name));
        context_.stage_names = observer_.stage_names();
        writer_ = make_writer(options.format, context_);
        calls_.at_probe();
        parts_.on_probe = [this] { at_probe(); };
        parts_.follow_probes();
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        parts_.on_probe = nullptr;
        if (is_on_) parts_.system.host.on_record = nullptr;
    }

    Stop run(uint64_t cycles) {
        const uint64_t start = machine_.cycles(), end = start + std::min(cycles, never - start);
        Stop stop{StopReason::CycleLimit};
        while (stop.reason == StopReason::CycleLimit && machine_.cycles() < std::min(end, options_.to_cycle)) {
            const uint64_t now = machine_.cycles();
            turn(is_wanted());
            const uint64_t slice = std::min(end, now < first_cycle_ ? first_cycle_ : options_.to_cycle) - now;
            stop = is_on_ && follows_stages_ ? observer_.run(slice) : machine_.run(slice);
            if (std::exchange(has_stopped_at_call_, false)) stop.reason = StopReason::CycleLimit;
        }
        if (stop.reason == StopReason::CycleLimit && machine_.cycles() >= options_.to_cycle)
            stop.reason = StopReason::Reached;
        stop.cycles = machine_.cycles() - start;
        return stop;
    }

    void finish() {
        turn(false);
        writer_->finish();
        context_.flush();
    }

    std::vector<std::string> uncalled() const {
        std::vector<std::string> names;
        for (const auto& [name, region] : calls_.regions())
            if (region.calls == 0) names.push_back(name);
        return names;
    }

private:
    bool is_wanted() const {
        return machine_.cycles() >= first_cycle_ && (options_.only.empty() || calls_.is_within_a_call());
    }

    void at_probe() {
        calls_.at_probe();
        if (parts_.system.end || is_wanted() == is_on_) return;
        parts_.system.end = Stop{StopReason::Reached};
        has_stopped_at_call_ = true;
    }

    void turn(bool on) {
        if (on == std::exchange(is_on_, on)) return;
        if (on && !follows_stages_)
            machine_.trace_instructions([this](const InstructionRecord& record) { add(record); });
        if (on) return;
        follows_stages_ ? observer_.finish() : machine_.trace_instructions({});
        writer_->interrupt();
    }

    void add(const auto& instruction) {
        writer_->add(instruction);
        context_.flush_if_full();
    }

    void add_if_in_window(const Passage& passage) {
        if (passage.entered[std::min<unsigned>(passage.stages, observer_.execute_stage() + 1)] > options_.from_cycle)
            add(passage);
    }

    Machine& machine_;
    MachineAccess::Parts& parts_;
    const TraceOptions options_;
    const bool follows_stages_;
    const uint64_t first_cycle_; // that is watched
    TraceContext context_;
    RegionMeter calls_{parts_.system};
    PipelineObserver observer_{machine_, [this](const Passage& passage) { add_if_in_window(passage); }};
    std::unique_ptr<TraceWriter> writer_;
    bool is_on_ = false;
    bool has_stopped_at_call_ = false; // or at its return
};

Tracer::Tracer(Machine& machine, const TraceOptions& options, std::function<void(std::string_view)> write)
    : state_(std::make_unique<State>(machine, options, std::move(write))) {}

Tracer::~Tracer() = default;

Stop Tracer::run(uint64_t cycles) {
    return state_->run(cycles);
}

void Tracer::finish() {
    state_->finish();
}

std::vector<std::string> Tracer::uncalled() const {
    return state_->uncalled();
}

} // namespace pzsim
