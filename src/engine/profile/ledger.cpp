#include "engine/profile/ledger.hpp"

#include "ir/simplify.hpp"

namespace pzsim::profile {
namespace {

bool has_fixed_target(ir::Ops program) {
    return ir::constant_value(program, ir::jump_of(program)->input[1]).has_value();
}

bool may_hold(const Latch& latch) {
    return latch.request != Latch::Request::None || latch.waits != Latch{}.waits;
}

} // namespace

Ledger::Ledger(System& system, FunctionMap map)
    : functions(std::move(map)), stack(functions, tree, system.hart.pc), system_(system), hart_(system.hart),
      back_(system.spec.pipeline.config()), paused_at_(place()) {
    hart_.pipeline.last_executed = 0;
    skip();
}

Address Ledger::payer(const PipelineState& state, Address next) const {
    if (state.last_executed == 0) return next;
    const PipelineConfig& config = system_.spec.pipeline.config();
    const Stall bubble = config.icache ? state.fetch.latches[config.execute_stage] : Stall::None;
    const bool is_turning = state.bubbles > 0 || bubble == Stall::Branch || bubble == Stall::Jump ||
                            bubble == Stall::System ||
                            (state.wrong_path != Stall::None && state.wrong_path != Stall::DataCache);
    if (is_turning) return state.last_executed;
    if (BackEnd::is_idle(state) || state.is_replaying) return next;
    PipelineState copy = state;
    return back_.begin_cycle(copy).held != Stall::None ? state.last_executed : next;
}

bool Ledger::needs_last_executed(const PipelineState& state) {
    return state.active != 0 && std::ranges::any_of(state.latches, may_hold);
}

// Across functions, the target pays. A function's cycles are then those from its call to its return, in one piece.
Crossing Ledger::leave(PipelineState& state, const Execution& execution, std::optional<Address> target) const {
    const CachedInstruction& executed = execution.instruction;
    const CachedInstruction* jump = execution.jumped && !executed.has_delay_slot ? &executed : nullptr;
    if (execution.slot.is_taken()) jump = &system_.code.peek(executed.pc - executed.length);
    const Crossing result = crossing(execution, jump, target);
    if (!needs_last_executed(state) || may_hold(state.latches[0]) || executed.timing.pause > 0 ||
        executed.timing.refetches)
        state.last_executed = executed.timing.is_simple ? 0 : executed.pc;
    if (jump != nullptr && functions.at(jump->pc) == functions.at(executed.pc)) state.last_executed = jump->pc;
    if (result.kind != Crossing::None) state.last_executed = 0;
    return result;
}

// `jump` is what takes control elsewhere now, or null.
Crossing Ledger::crossing(const Execution& execution, const CachedInstruction* jump,
                          std::optional<Address> target) const {
    const CachedInstruction& executed = execution.instruction;
    const Address site = jump != nullptr ? jump->pc : executed.pc;
    const Address after = executed.pc + executed.length;
    if (execution.jumped && executed.record->timing == PZ_TIMING_SYSTEM) return {Crossing::TrapReturn, site};
    // A call of the next instruction only reads the pc.
    if (jump != nullptr && !jump->writes.empty() && target != after) return {Crossing::Call, site, after};
    if (target) return {functions.at(executed.pc) == functions.at(*target) ? Crossing::None : Crossing::Direct, site};
    const bool returns = jump != nullptr && jump->reads.contains(system_.spec.core().return_address);
    return {returns ? Crossing::Return : Crossing::Computed, site};
}

void Ledger::begin_cycle() {
    settle();
    next_ = hart_.pc;
    payer_ = payer(hart_.pipeline, next_);
}

void Ledger::note_execution(const Execution& execution) {
    settle();
    const CachedInstruction& executed = execution.instruction;
    const bool is_computed = execution.jumped ? !executed.has_delay_slot && !has_fixed_target(executed.program)
                                              : execution.slot.jump == DelaySlot::Jump::Computed;
    const Crossing way = leave(hart_.pipeline, execution, is_computed ? std::nullopt : std::optional{hart_.pc});
    if (way.kind != Crossing::None) stack.cross(way, place());
    next_ = payer_ = way.kind == Crossing::None ? executed.pc : hart_.pc;
    if (on_loop && way.kind == Crossing::None && hart_.pc <= executed.pc) on_loop();
}

void Ledger::note_skipped_turns(const CachedInstruction& jump) {
    const uint64_t slots = jump.has_delay_slot ? (hart_.instructions - booked_[retired]) / 2 : 0;
    settle();
    if (slots == 0) return;
    instructions[next_][retired] -= slots;
    instructions[jump.pc + jump.length][retired] += slots;
}

void Ledger::note_trap(Address handler) {
    settle();
    stack.enter_trap(place(), handler);
    hart_.pipeline.last_executed = 0;
    next_ = payer_ = handler;
}

Counts& Ledger::counts_at(Address pc) {
    auto*& recent = recent_[pc / 2 % recent_.size()];
    if (recent == nullptr || recent->first != pc) recent = &*instructions.try_emplace(pc).first;
    return recent->second;
}

void Ledger::settle() {
    if (hart_.cycles == booked_cycles_) return;
    booked_cycles_ = hart_.cycles;
    Counts& context = tree.contexts[stack.task.context].self;
    const auto book = [&](size_t counter, uint64_t now) {
        const uint64_t more = now - std::exchange(booked_[counter], now);
        if (more == 0) return;
        context[counter] += more;
        counts_at(counter < stall_count ? payer_ : next_)[counter] += more;
    };
    if (!std::equal(hart_.counts.begin(), hart_.counts.end(), booked_.begin()))
        for (size_t n = 0; n < counter_count; ++n) book(n, hart_.counts[n]);
    book(retired, hart_.instructions);
}

void Ledger::skip() {
    std::ranges::copy(hart_.counts, booked_.begin());
    booked_[retired] = hart_.instructions;
    booked_cycles_ = hart_.cycles;
    next_ = payer_ = hart_.pc;
}

void Ledger::resume() {
    if (hart_.pc != paused_at_.pc) {
        stack.move(paused_at_, place());
        hart_.pipeline.last_executed = 0;
    }
    const Address last = next_;
    skip();
    if (hart_.pc == paused_at_.pc) next_ = payer_ = last;
}

void Ledger::pause() {
    settle();
    paused_at_ = place();
}

CallStack::Place Ledger::place() const {
    return {hart_.pc, system_.general_register(system_.spec.core().stack_pointer)};
}

} // namespace pzsim::profile
