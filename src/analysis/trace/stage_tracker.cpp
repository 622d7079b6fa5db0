// Behind an instruction cache the model has a latch for each stage, and the slots follow those. Otherwise it only
// counts bubbles: then the stages before the execute stage move whenever that takes an instruction or a bubble, and
// the bubbles after a jump are the instructions that were fetched behind it.
#include "analysis/trace/stage_tracker.hpp"

#include "machine/present_data.hpp"

namespace pzsim {
namespace {

using Fate = Passage::Fate;
static_assert(Passage{}.entered.size() == max_stages + 1);

} // namespace

std::string disassemble(const ir::InstructionSet& instructions, const Passage& passage) {
    return passage.length == 0 ? "(no code)" : instructions.disassemble(passage.word, passage.pc);
}

StageTracker::StageTracker(System& system, std::function<void(const Passage&)> report)
    : system_(system), pipeline_(system.spec.pipeline), config_(pipeline_.config()), execute_(config_.execute_stage),
      causes_(pipeline_.stall_causes()), report_(std::move(report)) {}

// What is in the early stages already is taken to have come there without waiting.
void StageTracker::start() {
    const Hart& hart = system_.hart;
    const bool has_latches = config_.icache.has_value();
    const unsigned bubbles = std::min<unsigned>(hart.pipeline.bubbles, execute_);
    const bool is_executing = has_latches || hart.pipeline.has_started;
    for (unsigned stage = is_executing ? execute_ + 1 : execute_ - bubbles; stage-- > 0;) {
        if (has_latches && hart.pipeline.fetch.latches[stage] != Stall::None) continue;
        Slot& slot = slots_.emplace_back();
        stages_[stage] = &slot;
        slot.passage.stages = uint8_t(stage + 1);
        for (unsigned past = 0; past <= stage; ++past)
            slot.passage.entered[past] = hart.cycles - std::min<uint64_t>(hart.cycles, stage - past + !has_latches);
    }
    next_pc_ = has_latches && config_.decode_lead() > 0 ? hart.pipeline.fetch.execute_pc : hart.pc;
    identify(stages_[execute_]);
    is_pausing_ = false;
    has_started_ = true;
}

void StageTracker::before_cycle() {
    if (!has_started_) start();
    before_ = system_.hart;
    const InstructionTiming& next = system_.code.at(before_.pc).timing;
    plan_ = {next.flow, next.target, next.redirect_stage, next.pause > 0 && !next.refetches, {}, {}, {}, {}, {}};
    PipelineState state = before_.pipeline;
    plan_.back = pipeline_.back_end().begin_cycle(state);
    state = before_.pipeline;
    PresentData data{system_};
    plan_.cause = pipeline_.step(state, next, data, &plan_.movement);
    plan_.has_started = state.has_started;
    plan_.guess = state.guess;

    if (!config_.icache) return;
    const CachedFetchState& latches = before_.pipeline.fetch;
    next_pc_ = latches.is_resuming ? before_.pc : latches.decode_pc;
    for (unsigned stage = config_.decode_stage + 1; stage-- > 0;) identify(stages_[stage]);
}

void StageTracker::after_cycle(const InstructionRecord* record) {
    const Hart& hart = system_.hart;
    const auto has_grown = [&](Stall cause) { return hart.counts[size_t(cause)] != before_.counts[size_t(cause)]; };
    const bool is_interrupted = record == nullptr && hart.pc != before_.pc;
    if (is_interrupted) interrupt();
    if (hart.cycles == before_.cycles) return report_done();

    const bool waits_for_device = before_.wait_states > 0 && before_.held_cycles == 0;
    if (is_interrupted || before_.held_cycles > 0 || has_grown(Stall::Idle)) {
        move_back(plan_.back, before_.cycles + 1);
        if (is_interrupted && config_.icache) step_cached_fetch();
        if (is_interrupted && !config_.icache) fetch(before_.cycles);
        note_stalls(nullptr);
    } else if (waits_for_device) {
        note_stalls(nullptr);
    } else {
        step(record);
    }
    report_done();
}

void StageTracker::step(const InstructionRecord* record) {
    const uint64_t next_cycle = before_.cycles + 1;
    const PipelineState& state = system_.hart.pipeline;
    const bool was_on_path = before_.pipeline.wrong_path == Stall::None;
    if (!config_.icache) deliver();
    move_back(plan_.back, next_cycle);

    // The model finds that it has lost its way only when a host has moved the pc, or a store has changed the code.
    if (record != nullptr && stages_[execute_] == nullptr) {
        stages_[execute_] = &slots_.emplace_back();
        stages_[execute_]->passage.stages = uint8_t(execute_ + 1);
        stages_[execute_]->passage.entered.fill(before_.cycles);
        next_pc_ = before_.pc;
        identify(stages_[execute_]);
    }
    Slot* const executing = stages_[execute_];
    if (record != nullptr) executing->passage.fate = record->trap != 0 ? Fate::Trapped : Fate::Retired;
    note_stalls(record != nullptr ? executing : nullptr);

    const bool leaves = config_.icache || was_on_path ? plan_.movement.execute_moves : plan_.back.held == Stall::None;
    if (plan_.back.redirects() || (record != nullptr && record->trap != 0 && state.wrong_path == Stall::None)) {
        remove(execute_, next_cycle);
    } else if (leaves) {
        move_on(execute_, next_cycle);
    }

    if (config_.icache) {
        if (plan_.movement.fetch_moves) shift_front(next_cycle);
        step_cached_fetch();
    } else if (plan_.back.redirects()) {
        flush_front(0, execute_, next_cycle);
        is_pausing_ = false;
    } else if (record != nullptr) {
        is_pausing_ = plan_.pauses && record->pc_wdata == next_pc_ && state.cause == Stall::System;
        if (!is_pausing_) turn_plain_fetch(executing->passage);
    }
}

void StageTracker::interrupt() {
    if (!config_.icache) {
        if (stages_[execute_] == nullptr) next_pc_ = before_.pc;
        flush_front(0, execute_, before_.cycles);
    }
    for (unsigned stage = 0; stage <= execute_; ++stage) remove(stage, before_.cycles);
    is_pausing_ = false;
}

// Makes the slots agree with the model's latches.
void StageTracker::step_cached_fetch() {
    const uint64_t next_cycle = before_.cycles + 1;
    const auto& latches = system_.hart.pipeline.fetch.latches;
    for (unsigned stage = execute_ + 1; stage-- > 0;) {
        if (latches[stage] != Stall::None) {
            remove(stage, next_cycle);
        } else if (stages_[stage] == nullptr) {
            Slot& slot = *(stages_[stage] = &slots_.emplace_back());
            slot.passage.stages = uint8_t(stage + 1);
            for (unsigned past = 0; past <= stage; ++past) slot.passage.entered[past] = next_cycle - (stage - past);
        }
    }
}

// Without a cache: whether the execute stage has taken something at the start of this cycle.
void StageTracker::deliver() {
    const PipelineState& state = before_.pipeline;
    if (stages_[execute_] != nullptr || (state.bubbles > 0 && is_pausing_)) return;
    const bool is_on_path = state.wrong_path == Stall::None;
    const bool is_bubble = state.bubbles > 0 || (is_on_path && plan_.cause == Stall::Fetch);
    const bool waits_in_decode =
        config_.decode_lead() > 0 && is_on_path && !plan_.has_started && !plan_.movement.execute_moves;
    if (waits_in_decode && !is_bubble) return;

    if (is_bubble) hide(execute_ - 1);
    shift_front(before_.cycles);
    fetch(before_.cycles);
    if (is_on_path) next_pc_ = before_.pc;
    identify(stages_[execute_]);
}

void StageTracker::turn_plain_fetch(const Passage& jump) {
    const PipelineState& state = system_.hart.pipeline;
    const auto end_of = [&](unsigned stage) { return stage < execute_ ? jump.entered[stage + 1] : before_.cycles + 1; };
    unsigned flushed = 0;
    const bool turns_later = state.wrong_path != Stall::None;
    if (plan_.guess != no_guess && plan_.flow != InstructionTiming::Flow::IndirectJump &&
        (turns_later || state.bubbles > plan_.guess)) {
        flush_front(0, flushed = plan_.guess, end_of(plan_.guess));
        next_pc_ = plan_.target;
    }
    const unsigned stage = jump.fate == Fate::Trapped ? execute_ : plan_.redirect_stage;
    flush_front(flushed, state.bubbles, end_of(std::min<unsigned>(stage, state.bubbles)));
}

void StageTracker::move_back(const BackCycle& back, uint64_t next_cycle) {
    const auto& latches = before_.pipeline.latches;
    for (unsigned stage = config_.stages; --stage > execute_;) {
        if (stages_[stage] == nullptr) continue;
        const unsigned latch = stage - execute_ - 1;
        const bool is_held = latch < back.held_latches;
        const bool is_dropped = back.redirects() && latch <= back.redirecting &&
                                (latch < back.redirecting || stages_[stage]->passage.fate != Fate::Retired);
        if (is_dropped || (is_held && latch == 0 && latches[0].ends_here)) {
            remove(stage, next_cycle);
        } else if (!is_held) {
            move_on(stage, next_cycle);
        }
    }
}

void StageTracker::note_stalls(Slot* executed) {
    const Hart& hart = system_.hart;
    uint64_t cycle = before_.cycles + (hart.instructions - before_.instructions);
    for (size_t cause = 0; cycle < hart.cycles; ++cause) {
        const uint64_t cycles = hart.counts[cause] - before_.counts[cause];
        if (cycles == 0) continue;
        const bool goes_on = !stalls_.empty() && stalls_.back().cause == causes_[cause] &&
                             stalls_.back().first_cycle + stalls_.back().cycles == cycle;
        if (!goes_on) stalls_.push_back({cycle, 0, causes_[cause]});
        stalls_.back().cycles += cycles;
        cycle += cycles;
    }
    if (executed != nullptr) executed->passage.stalls = std::exchange(stalls_, {});
}

void StageTracker::fetch(uint64_t cycle) {
    stages_[0] = &slots_.emplace_back();
    stages_[0]->passage.stages = 1;
    stages_[0]->passage.entered[0] = cycle;
}

void StageTracker::shift_front(uint64_t cycle) {
    for (unsigned stage = execute_; stage-- > 0;) move_on(stage, cycle);
}

void StageTracker::move_on(unsigned stage, uint64_t cycle) {
    if (stages_[stage] == nullptr) return;
    if (stage + 1 == config_.stages) return remove(stage, cycle);
    remove(stage + 1, cycle);
    Passage& passage = (stages_[stage + 1] = std::exchange(stages_[stage], nullptr))->passage;
    passage.entered[passage.stages++] = cycle;
}

void StageTracker::identify(Slot* slot) {
    if (slot == nullptr) return;
    const CachedInstruction& instruction = system_.code.peek(next_pc_);
    slot->passage.pc = next_pc_;
    slot->passage.word = instruction.word;
    slot->passage.length = uint8_t(instruction.length);
    next_pc_ += instruction.timing.length;
}

// Bubble 0 is what would have been the next to get to the execute stage.
void StageTracker::flush_front(unsigned first_bubble, unsigned bubbles, uint64_t cycle) {
    for (unsigned bubble = first_bubble; bubble < std::min(bubbles, execute_); ++bubble) {
        identify(stages_[execute_ - 1 - bubble]);
        remove(execute_ - 1 - bubble, cycle);
    }
}

// The slot is gone from `cycle` on, which may have passed already.
void StageTracker::remove(unsigned stage, uint64_t cycle) {
    Slot* slot = std::exchange(stages_[stage], nullptr);
    if (slot == nullptr) return;
    Passage& passage = slot->passage;
    while (passage.stages > 0 && passage.entered[passage.stages - 1U] >= cycle) --passage.stages;
    passage.entered[passage.stages] = cycle;
    slot->is_done = true;
    slot->is_hidden = passage.stages == 0;
}

void StageTracker::hide(unsigned stage) {
    remove(stage, 0);
}

void StageTracker::report_done() {
    while (!slots_.empty() && slots_.front().is_done) {
        if (!slots_.front().is_hidden) report_(slots_.front().passage);
        slots_.pop_front();
    }
}

bool StageTracker::is_at_rest() const {
    const auto later = std::span{stages_}.subspan(execute_ + 1);
    return system_.hart.idle && std::ranges::count(later, nullptr) == std::ssize(later);
}

void StageTracker::finish() {
    if (!has_started_) return;
    for (unsigned stage = 0; stage <= execute_; ++stage) hide(stage);
    const BackEnd& back_end = pipeline_.back_end();
    before_.pipeline = system_.hart.pipeline;
    uint64_t cycle = std::min(before_.cycles + 1, system_.hart.cycles) + system_.hart.wait_states;
    while (std::ranges::count(stages_, nullptr) < std::ssize(stages_)) {
        PipelineState state = before_.pipeline;
        const BackCycle back = back_end.begin_cycle(state);
        move_back(back, ++cycle);
        back_end.end_cycle(state, back);
        before_.pipeline = state;
    }
    report_done();
    stalls_.clear();
    has_started_ = false;
}

} // namespace pzsim
