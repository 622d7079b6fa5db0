// The ways to run a machine. All of them stop the same engine, so none changes a count.
#include "api/machine_parts.hpp"

namespace pzsim {
namespace {

// No code lies here on any core, so control arrives only by the return.
constexpr Address return_to_host = 0xffff'fff0;

uint64_t cycles_from_now(const System& system, uint64_t cycles) {
    return system.hart.cycles + std::min(cycles, never - system.hart.cycles);
}

// Takes back what one run has asked for, even if a callback throws.
class RunScope {
public:
    RunScope(bool& is_running, HostControl& host) : is_running_(is_running), host_(host) { is_running_ = true; }
    RunScope(const RunScope&) = delete;
    RunScope& operator=(const RunScope&) = delete;
    ~RunScope() {
        is_running_ = host_.passes_idle = false;
        host_.target.reset();
        host_.single_step = nullptr;
    }

private:
    bool& is_running_;
    HostControl& host_;
};

// What code that is stopped at any instruction needs besides its general registers: its flags, and a jump under way.
class Interruption {
public:
    explicit Interruption(System& system)
        : slot_(std::exchange(system.hart.pipeline.slot, {})),
          target_(system.memory.read_state(computed_target_offset, 32)) {
        const ir::InstructionSet& set = system.spec.instructions;
        for (unsigned n = 0; n < set.registers().registers().size(); ++n) {
            const ir::RegisterInfo& info = set.registers()[n];
            if (set.flag_registers().contains(n))
                flags_.emplace_back(&info, system.memory.read_state(info.offset, info.part_bits()));
        }
    }

    void resume(System& system) const {
        system.hart.pipeline.slot = slot_;
        system.memory.write_state(computed_target_offset, 32, target_);
        for (const auto& [info, value] : flags_) system.memory.write_state(info->offset, info->part_bits(), value);
    }

private:
    DelaySlot slot_;
    uint64_t target_;
    std::vector<std::pair<const ir::RegisterInfo*, uint64_t>> flags_;
};

} // namespace

template <class Go>
Stop Machine::Parts::run(Go go) {
    check_not_running("run");
    const RunScope scope{is_running, system.host};
    const uint64_t start = system.hart.cycles;
    const bool was_cut_short_before = std::exchange(was_cut_short, true);
    go();
    was_cut_short = was_cut_short_before;
    if (system.end || system.host.pause) return take_stop(start);
    return {StopReason::CycleLimit, 0, {}, system.hart.cycles - start};
}

Stop Machine::Parts::take_stop(uint64_t start) {
    HostControl& host = system.host;
    const Address pc = system.hart.pc;
    Stop stop = system.end.value_or(Stop{StopReason::CycleLimit});
    if (!system.end && system.hart.wait_states == 0) stop.reason = *std::exchange(host.pause, std::nullopt);
    if (host.pause == StopReason::Idle) host.pause.reset(); // the next run finds out for itself
    stop.cycles = system.hart.cycles - start;
    const bool lasts = stop.reason == StopReason::Exit || stop.reason == StopReason::Fault ||
                       stop.reason == StopReason::Stuck ||
                       (stop.reason == StopReason::Reached && system.stops.contains(pc));
    if (!lasts) system.end.reset();
    if (host.failure) {
        host.pause.reset();
        std::rethrow_exception(std::exchange(host.failure, nullptr));
    }

    const bool is_idle = stop.reason == StopReason::Idle;
    if (is_idle)
        stop.message = fmt::format("it waits for an interrupt, and none is to come; enable one, {}", how_to_end);
    if (stop.message.empty()) return stop;
    // A platform sees Idle often, and source lines are slow to find.
    const CodePlace place = image && !(is_idle && host.may_act) ? sources().places(pc).front() : CodePlace{pc};
    stop.message =
        fmt::format("the guest {} at {}: {}", stop.reason == StopReason::Fault ? "faulted" : "can never go on",
                    describe(place), stop.message);
    return stop;
}

// What the pipeline has fetched or begun is dropped, as it is for an interrupt.
void Machine::Parts::jump(Address pc) {
    Hart& hart = system.hart;
    const PipelineConfig& config = spec->pipeline.config();
    if (hart.cycles > 0 && (hart.pipeline.has_started || config.icache || config.has_fetch_queue()))
        spec->pipeline.interrupt(hart.pipeline);
    if (std::exchange(hart.pc, pc) != pc) hart.pipeline.slot = {};
    system.end.reset();
}

Stop Machine::run(uint64_t cycles) {
    return parts_->run([&] { parts_->engine->run(cycles_from_now(parts_->system, cycles)); });
}

Stop Machine::run_quantum(uint64_t cycles) {
    return parts_->run([&] { parts_->engine->run_quantum(cycles_from_now(parts_->system, cycles)); });
}

Stop Machine::advance(uint64_t cycles) {
    return parts_->run([&] {
        parts_->system.host.passes_idle = true;
        parts_->engine->run(cycles_from_now(parts_->system, cycles));
    });
}

// An instruction takes at least a cycle, so as many cycles as there are instructions to go are never too many.
Stop Machine::run_instructions(uint64_t count) {
    System& system = parts_->system;
    const Hart& hart = system.hart;
    return parts_->run([&] {
        const uint64_t first = hart.instructions;
        while (!system.end && hart.instructions - first < count) {
            const uint64_t limit = cycles_from_now(system, count - (hart.instructions - first));
            parts_->engine->run(hart.idle ? std::max(limit, system.next_event) : limit);
        }
        if (!system.end) system.end = Stop{StopReason::InstructionLimit};
    });
}

Stop Machine::run_to(Address address, uint64_t max_cycles) {
    System& system = parts_->system;
    return parts_->run([&] {
        system.host.target = address;
        system.code.add_probe(address);
        parts_->follow_probes();
        parts_->engine->run(cycles_from_now(system, max_cycles));
    });
}

Stop Machine::step_instruction(InstructionRecord& record) {
    record.valid = 0;
    return parts_->run([&] {
        parts_->system.host.single_step = &record;
        parts_->engine->run(never);
    });
}

CallResult Machine::call(std::string_view function, const std::vector<uint32_t>& arguments, uint64_t max_cycles) {
    parts_->check_not_running("call");
    System& system = parts_->system;
    const Core& core = parts_->spec->core();
    const auto refusal = [&](std::string_view why) { return Error{fmt::format("can't call '{}'{}", function, why)}; };
    const Address entry = parts_->loaded_image(fmt::format("call '{}'", function)).symbol(function).address;
    if (!parts_->image->is_code(entry)) throw refusal(": it is not code; name a function");
    if (arguments.size() > core.argument_count)
        throw refusal(fmt::format(" with more than {} arguments; pass the rest in memory", core.argument_count));
    if (system.hart.idle) throw refusal(" while the guest waits for an interrupt; give it one first");

    const CallState caller = system.call_state();
    const Interruption interruption{system};
    const std::optional<Stop> end = system.end;
    for (unsigned n = 0; n < arguments.size(); ++n) system.set_general_register(core.first_argument + n, arguments[n]);
    system.set_general_register(core.return_address, return_to_host);
    system.set_general_register(core.stack_pointer, stack_pointer() / 16 * 16);
    parts_->jump(entry);
    if (system.on_probe) system.on_probe(); // a measured function counts this call too

    const uint64_t start = cycles();
    CallResult result{{StopReason::SliceEnded}};
    while (result.stop.reason == StopReason::SliceEnded)
        result.stop = run_to(return_to_host, max_cycles - (cycles() - start));
    result.stop.cycles = cycles() - start;
    if (result.stop.reason != StopReason::Reached || pc() != return_to_host) return result;

    result.stop.reason = StopReason::Returned;
    const unsigned first_result = core.first_result.value_or(core.first_argument);
    result.value = system.general_register(first_result) | uint64_t{system.general_register(first_result + 1)} << 32;
    for (unsigned n = 0; n < core.register_names.size(); ++n) system.set_general_register(n, caller.registers.at(n));
    parts_->jump(caller.pc);
    interruption.resume(system);
    system.end = end;
    return result;
}

} // namespace pzsim
