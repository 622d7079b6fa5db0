#include "analysis/trace/stage_tracker.hpp"
#include "api/machine_parts.hpp"

namespace pzsim {
namespace {

std::vector<std::string> name_stages(const PipelineConfig& config) {
    std::vector<std::string> names;
    const auto add = [&](char letter, unsigned count) {
        for (unsigned n = 1; n <= count; ++n) names.push_back(letter + (count > 1 ? std::to_string(n) : ""));
    };
    const unsigned later = config.stages - config.execute_stage - 1;
    add('F', config.decode_stage);
    add('D', config.decode_lead());
    add('X', 1);
    add('M', std::max(later, 1U) - 1);
    add('W', std::min(later, 1U));
    return names;
}

} // namespace

struct PipelineObserver::State {
    State(Machine& observed, System& its_system, std::function<void(const Passage&)> report)
        : machine(observed), system(its_system), tracker(system, std::move(report)),
          stage_names(name_stages(system.spec.pipeline.config())) {}

    Machine& machine;
    System& system;
    StageTracker tracker;
    std::vector<std::string> stage_names;
    std::optional<InstructionRecord> record{};
    bool is_attached = false;
};

PipelineObserver::PipelineObserver(Machine& machine, std::function<void(const Passage&)> report) {
    System& system = MachineAccess::parts_of(machine).system;
    state_ = std::make_unique<State>(machine, system, std::move(report));
}

PipelineObserver::~PipelineObserver() {
    if (state_->is_attached) state_->system.host.on_record = nullptr;
}

Stop PipelineObserver::run(uint64_t cycles) {
    State& state = *state_;
    if (!std::exchange(state.is_attached, true))
        state.machine.trace_instructions([&state](const InstructionRecord& record) { state.record = record; });
    Stop stop{StopReason::CycleLimit};
    uint64_t passed = 0;
    while (stop.reason == StopReason::CycleLimit && passed < cycles) {
        const uint64_t sleep = state.tracker.is_at_rest() ? state.machine.cycles_to_wake() : 0;
        state.record.reset();
        state.tracker.before_cycle();
        stop = state.machine.run(std::clamp<uint64_t>(sleep, 1, cycles - passed));
        state.tracker.after_cycle(state.record ? &*state.record : nullptr);
        passed += stop.cycles;
    }
    stop.cycles = passed;
    return stop;
}

void PipelineObserver::finish() {
    if (std::exchange(state_->is_attached, false)) state_->machine.trace_instructions({});
    state_->tracker.finish();
}

const std::vector<std::string>& PipelineObserver::stage_names() const {
    return state_->stage_names;
}

unsigned PipelineObserver::execute_stage() const {
    return state_->system.spec.pipeline.config().execute_stage;
}

std::string PipelineObserver::disassemble(const Passage& passage) const {
    return pzsim::disassemble(state_->system.spec.instructions, passage);
}

} // namespace pzsim
