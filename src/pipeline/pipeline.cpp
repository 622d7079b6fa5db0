#include "pipeline/pipeline.hpp"

#include "pipeline/cached_fetch.hpp"
#include "pipeline/data_port.hpp"
#include "pipeline/execute_stage.hpp"
#include "pipeline/fetch_queue.hpp"
#include "pipeline/predictor.hpp"

#include <fmt/core.h>

namespace pzsim {

using Flow = InstructionTiming::Flow;

namespace {

// The slot is one of the instructions that were fetched before the jump turned fetch.
DelaySlot slot_after(const InstructionTiming& jump, bool is_taken) {
    using enum DelaySlot::Jump;
    if (!is_taken) return {.jump = NotTaken};
    const auto bubbles = uint8_t(std::max(jump.redirect_stage + jump.redirect_delay, 1) - 1);
    if (jump.flow == Flow::Branch) return {jump.target, Branch, bubbles};
    return jump.flow == Flow::Jump ? DelaySlot{jump.target, Fixed, bubbles} : DelaySlot{0, Computed, bubbles};
}

} // namespace

Pipeline::Pipeline(PipelineConfig config)
    : config_(std::make_shared<const PipelineConfig>(std::move(config))), back_(*config_) {}

InstructionTiming Pipeline::timing_of(const ir::InstructionSet& instructions,
                                      const ir::DecodedInstruction& instruction) const {
    const PipelineConfig& config = *config_;
    InstructionTiming timing = describe_timing(config, instructions, instruction);
    const bool has_plain_fetch =
        !config.icache && !config.has_fetch_queue() && (timing.flow == Flow::Onward || !config.has_predictor());
    const bool takes_one_cycle = timing.cycles == 1 && timing.operand_cycles == OperandCycles::None &&
                                 timing.zero_cycles == 0 && timing.taken_cycles == 0 && timing.unit_wait == 0;
    const bool has_plain_access = timing.access.bytes == 0 || DataPort::is_free(config, timing);
    const bool leaves_nothing = (timing.writes.empty() || !back_.is_late(timing.result_stage, back_.first_stage())) &&
                                !back_.tracks_occupancy() && !timing.holds_decode && !timing.refetches &&
                                timing.pause == 0 && !timing.has_delay_slot;
    timing.is_simple = has_plain_fetch && takes_one_cycle && has_plain_access && leaves_nothing;
    return timing;
}

std::vector<std::string> Pipeline::stall_causes() const {
    std::vector<std::string> names{stall_names.begin(), stall_names.end()};
    for (const UnitConfig& unit : config_->units)
        names.push_back(fmt::format("{}_{}", unit.extension->name, unit.name));
    return names;
}

std::vector<Event> Pipeline::events() const {
    std::vector<Event> events;
    if (config_->icache) events.insert(events.end(), {Event::InstructionHit, Event::InstructionMiss});
    if (config_->dcache) events.insert(events.end(), {Event::DataHit, Event::DataMiss});
    if (config_->has_predictor()) events.insert(events.end(), {Event::Prediction, Event::Misprediction});
    return events;
}

PipelineState Pipeline::reset() const {
    PipelineState state;
    state.fetch.latches.fill(Stall::None);
    // A full queue asks for nothing before it turns to the first instruction.
    if (config_->has_fetch_queue()) state.queue.words = uint8_t(config_->fetch_queue.words);
    restart(state, config_->execute_stage + config_->boot_cycles, Stall::Fill);
    return state;
}

[[gnu::flatten]] Stall Pipeline::step(PipelineState& state, const InstructionTiming& next, RunTimeData& data,
                                      Movement* movement) const {
    const PipelineConfig& config = *config_;
    const BackCycle back = back_.begin_cycle(state);
    ExecuteStage execute{config, back_, state, data};
    Stall cause = state.wrong_path;
    Guess guess = no_guess;
    bool fetch_moves = false;
    if (config.icache) {
        CachedFetch fetch{config, back_, state, next, data};
        cause = execute.step(fetch.executing(), fetch.bubble_cause(), back);
        guess = fetch.executing_guess();
        if (state.wrong_path == Stall::DataCache && fetch.executing() != nullptr && !execute.is_held())
            execute.resolve_replayed(*fetch.executing(), guess);
        fetch_moves = fetch.end_cycle(back, execute.is_held());
    } else if (state.wrong_path == Stall::None) {
        // Without a cache, what lies on a wrong path can't matter.
        cause =
            config.has_fetch_queue() ? step_queue(state, next, execute, back) : execute.step(&next, Stall::None, back);
    }
    if (movement != nullptr) *movement = {fetch_moves, !execute.is_held()};
    if (cause == Stall::None && next.flow != Flow::Onward) {
        const Predictor predictor{config.predictor, data};
        state.guess = config.icache && next.flow != Flow::IndirectJump ? guess : predictor.guess(next);
        predictor.train(next);
    }

    if (state.wrong_path != Stall::None) cause = back.held != Stall::None ? back.held : state.wrong_path;
    end_back_cycle(state, back);
    if (!back.redirects()) execute.end_cycle();
    if (state.latches[0].is_dropped && state.wrong_path == Stall::None) state.wrong_path = cause;
    return cause;
}

Stall Pipeline::step_queue(PipelineState& state, const InstructionTiming& next, ExecuteStage& execute,
                           const BackCycle& back) const {
    const FetchQueueConfig& config = config_->fetch_queue;
    FetchQueueState& queue = state.queue;
    step_fetch_queue(config, queue, next, wait_states_at(*config_, next.pc), state.bubbles == 0);
    const bool is_held = back.held != Stall::None;
    // Emptying the pipeline takes its time from when the later stages move again.
    if (is_held && state.bubbles > 0 && (state.cause == Stall::System || state.cause == Stall::Trap)) {
        ++state.bubbles;
        if (queue.turn_in > 0) ++queue.turn_in;
    }
    const Stall cause = execute.step(queue.has_delivered ? &next : nullptr, Stall::Fetch, back);
    // A refusal for a stale instruction lasts as long as that is held.
    if (!queue.has_delivered && is_held) queue.refusals = uint8_t(queue.refusals << 1U | 1U);
    if (queue.has_delivered && !execute.is_held()) {
        queue.has_delivered = false;
        // Until another takes its place, the instruction stays in the decoder and waits for its own result.
        const bool waits_for_itself =
            next.reads.meets(next.writes) && back_.first_stage() < unsigned{next.result_stage} + next.operand_delay;
        if (config.has_stale_interlock && waits_for_itself) queue.refusals |= 2U;
    }
    return cause;
}

void Pipeline::end_back_cycle(PipelineState& state, const BackCycle& back) const {
    const unsigned delay = back.redirects() ? state.latches[back.redirecting].redirect_delay : 0;
    back_.end_cycle(state, back);
    if (!back.redirects()) return;
    restart(state, config_->execute_stage + delay, state.wrong_path);
    if (std::ranges::none_of(state.latches, std::identity{}, &Latch::redirect_stage)) state.wrong_path = Stall::None;
}

[[gnu::flatten]] void Pipeline::resolve(PipelineState& state, const InstructionTiming& executed, bool jumped,
                                        RunTimeData& data) const {
    if (executed.has_delay_slot) {
        state.slot = slot_after(executed, jumped);
        return;
    }
    const DelaySlot slot = std::exchange(state.slot, {});
    const Guess guess = std::exchange(state.guess, no_guess);
    const bool was_expected = guess != no_guess;
    if (Predictor{config_->predictor, data}.covers(executed)) {
        data.count(Event::Prediction);
        if (was_expected != jumped) data.count(Event::Misprediction);
    }

    const bool has_turned = std::exchange(state.has_turned, false);
    if (was_expected && jumped) {
        // Behind a cache, fetch has followed a known target already.
        if (!config_->icache || executed.flow == Flow::IndirectJump) restart(state, guess, executed.redirect_cause);
    } else if (has_turned) {
        if (state.queue.turn_in > 0) state.bubbles = 1, state.cause = executed.redirect_cause;
    } else if (jumped || was_expected || executed.refetches) {
        redirect(state, executed.redirect_stage, executed.redirect_delay, executed.redirect_cause);
    } else if (slot.is_taken()) {
        restart(state, slot.bubbles + executed.pause,
                slot.jump == DelaySlot::Jump::Branch ? Stall::Branch : Stall::Jump);
    } else if (executed.pause > 0) {
        state.bubbles = executed.pause;
        state.cause = Stall::System;
    }
}

// The instruction that has just executed turns fetch, `delay` cycles after its first in `stage`.
void Pipeline::redirect(PipelineState& state, unsigned stage, unsigned delay, Stall cause) const {
    // While it was in stage n, n slots were fetched behind it from the wrong path.
    if (stage <= config_->execute_stage) return restart(state, stage + delay, cause);
    Latch latch = state.latches[0];
    latch.ends_here = false;
    latch.redirect_stage = uint8_t(stage);
    latch.redirect_delay = uint8_t(delay);
    back_.enter(state, latch);
    state.wrong_path = cause;
}

void Pipeline::restart(PipelineState& state, unsigned bubbles, Stall cause) const {
    state.has_started = state.has_turned = false;
    state.execute_wait = 0;
    state.bubbles = config_->icache ? 0 : uint16_t(bubbles);
    state.cause = state.bubbles > 0 ? cause : Stall::None;
    if (config_->icache) CachedFetch::restart(*config_, state.fetch, bubbles, cause);
    if (config_->has_fetch_queue()) restart_fetch_queue(state.queue, bubbles);
}

void Pipeline::trap(PipelineState& state, const InstructionTiming& executed) const {
    if (executed.unit_wait > 0) state.jobs[--state.job_count] = {};
    state.guess = no_guess;
    const bool has_own_timing = executed.redirect_cause == Stall::Trap;
    const unsigned stage = has_own_timing ? executed.redirect_stage : config_->trap_stage;
    // Until the trap is noticed, what follows still waits for its result.
    Latch latch = stage > config_->execute_stage ? back_.latch_for(state, executed) : Latch{};
    latch.waits = {};
    back_.enter(state, latch);
    redirect(state, stage, has_own_timing ? executed.redirect_delay : config_->trap_delay, Stall::Trap);
}

void Pipeline::interrupt(PipelineState& state) const {
    state.is_replaying = false;
    restart(state, std::max(config_->trap_stage, config_->execute_stage) + config_->trap_delay, Stall::Trap);
}

void Pipeline::idle(PipelineState& state, uint64_t cycles) const {
    for (; cycles > 0 && !BackEnd::is_idle(state); --cycles) end_back_cycle(state, back_.begin_cycle(state));
}

unsigned Pipeline::cycles_to_retire(PipelineState state) const {
    unsigned cycles = 0;
    for (unsigned latch = 0; back_.first_stage() + latch <= config_->retire_stage; ++cycles) {
        const BackCycle back = back_.begin_cycle(state);
        back_.end_cycle(state, back);
        if (latch >= back.held_latches) ++latch;
    }
    return cycles;
}

} // namespace pzsim
