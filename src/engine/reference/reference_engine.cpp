#include "engine/reference/reference_engine.hpp"

#include "engine/profile/ledger.hpp"
#include "machine/trap_text.hpp"

#include <fmt/core.h>

namespace pzsim {

ReferenceEngine::ReferenceEngine(System& system)
    : system_(system), hart_(system.hart), pipeline_(system.spec.pipeline), interpreter_(system), data_(system),
      poll_(system.spec.instructions.poll_program()) {
    interpreter_.run(interpreter_.compile(system.spec.instructions.reset_program()));
}

void ReferenceEngine::run(uint64_t limit) {
    const profile::Ledger::Run run{ledger_};
    while (!system_.end && hart_.cycles < limit) run_onward(limit);
}

[[gnu::flatten]] bool ReferenceEngine::run_onward(uint64_t limit) {
    while (step(limit))
        if (hart_.cycles >= limit) return true;
    return false;
}

[[gnu::flatten]] bool ReferenceEngine::step(uint64_t limit) {
    CachedInstruction& next = system_.code.at(hart_.pc);
    data_.set_next(next);
    if (next.spins) refresh_events();
    while (hart_.cycles < limit) {
        if (hart_.cycles >= system_.next_event) {
            if (hart_.held_cycles > 0) {
                wait_for_port(limit);
                return false;
            }
            if (heed_host(limit)) return false;
            if (Pipeline::can_interrupt(hart_.pipeline)) {
                if (!serve_events()) return false;
                if (hart_.cycles < system_.next_event) return true;
            }
        }
        if (hart_.idle) {
            sleep(limit);
            return false;
        }
        if (ledger_ != nullptr) ledger_->begin_cycle();
        const Stall cause = pipeline_.tick(hart_.pipeline, next.timing, data_);
        if (cause == Stall::None && system_.host.wants_records()) return execute_with_record(next);
        if (cause == Stall::None && next.spins) {
            spin(next, limit);
            return false;
        }
        if (cause == Stall::None) return execute(next);
        hart_.stall(cause);
    }
    return false;
}

bool ReferenceEngine::execute(CachedInstruction& instruction) {
    if (hart_.pipeline.slot.is_open() && instruction.is_illegal_in_slot)
        return conclude(instruction, {Trap{PZ_TRAP_ILLEGAL_INSTRUCTION, instruction.word}});
    return conclude(instruction, interpret(instruction.bytecode, instruction.moves_stack));
}

const Effects& ReferenceEngine::interpret_and_meter(std::span<const ir::ByteOp> code) {
    const auto stack_pointer = [&] { return system_.general_register(system_.spec.core().stack_pointer); };
    const Address before = stack_pointer();
    const Effects& effects = interpreter_.run(code);
    system_.stack.note(before, stack_pointer());
    return effects;
}

bool ReferenceEngine::conclude(CachedInstruction& instruction, Effects effects) {
    const DelaySlot slot = hart_.pipeline.slot;
    if (effects.trap) {
        pipeline_.trap(hart_.pipeline, instruction.timing);
        hart_.stall(Stall::Trap);
        take_trap(*effects.trap);
        return false;
    }
    ++hart_.cycles;
    ++hart_.instructions;
    instruction.note_execution(effects.jumped, effects.accessed);
    pipeline_.complete(hart_.pipeline, instruction.timing, effects.jumped, data_);
    if (system_.on_retirement) system_.on_retirement({instruction.pc, system_.cycles_at_retirement() - 1});
    if (instruction.spins) stop_if_endless(instruction);
    if (system_.end) {
        hart_.stall(Stall::Fill, pipeline_.cycles_to_retire(hart_.pipeline));
        return false;
    }

    const bool leaves = effects.jumped ? !instruction.has_delay_slot : slot.is_taken();
    const bool goes_on = !leaves && !instruction.needs_reference && !instruction.hands_over;
    hart_.pc = !leaves          ? hart_.pc + instruction.length
               : effects.jumped ? effects.target
                                : target_after(slot, system_.memory);
    if (ledger_ != nullptr) ledger_->note_execution({instruction, effects.jumped, slot});
    if (system_.on_probe && system_.code.at(hart_.pc).probed) system_.on_probe();
    return goes_on && !system_.end;
}

// A core may go on awaiting an interrupt that it has masked, which must not keep a guest from being found stuck.
void ReferenceEngine::refresh_events() {
    constexpr uint64_t longest_turn = 2;
    const auto [pc, instructions] = std::exchange(last_spin_, {hart_.pc, hart_.instructions});
    const bool has_arrived = pc != hart_.pc || hart_.instructions - instructions > longest_turn;
    if (has_arrived && system_.expects_event()) system_.next_event = 0;
}

void ReferenceEngine::stop_if_endless(const CachedInstruction& jump) {
    if (!system_.code.only_spins(jump) || system_.expects_event()) return;
    if (system_.host.may_act) return system_.pause(StopReason::Idle);
    system_.stop(StopReason::Stuck, fmt::format("it jumps to itself with no interrupt to come; {}", how_to_end));
}

bool ReferenceEngine::execute_with_record(CachedInstruction& instruction) {
    begin_record(instruction);
    const bool goes_on = execute(instruction);
    deliver_record(pipeline_.cycles_to_retire(hart_.pipeline));
    return goes_on && !system_.end;
}

void ReferenceEngine::deliver_record(unsigned cycles_to_retire) {
    HostControl& host = system_.host;
    interpreter_.record = nullptr;
    const InstructionRecord& record = records_.finish(cycles_to_retire);
    if (host.single_step != nullptr) {
        *host.single_step = record;
        if (!system_.end) system_.end = Stop{StopReason::InstructionLimit};
    }
    if (host.on_record) host.on_record(record);
}

bool ReferenceEngine::heed_host(uint64_t limit) {
    if (hart_.wait_states > 0) {
        const uint64_t cycles = std::min(hart_.wait_states, limit - hart_.cycles);
        hart_.wait_states -= cycles;
        hart_.stall(Stall::WaitState, cycles);
        return true;
    }
    if (system_.host.pause) system_.end = Stop{*std::exchange(system_.host.pause, std::nullopt)};
    return system_.end.has_value();
}

void ReferenceEngine::spin(CachedInstruction& jump, uint64_t limit) {
    const bool is_observed = jump.probed || system_.on_retirement ||
                             (jump.has_delay_slot && system_.code.peek(jump.pc + jump.length).probed);
    const bool may_skip = !is_observed && system_.code.only_spins(jump);
    const uint64_t turn = jump.has_delay_slot ? 2 : 1;
    execute(jump);
    if (!system_.end && may_skip) spin_skipper_.after_turn(hart_, turn, std::min(limit, system_.next_event));
    if (ledger_ != nullptr && may_skip && !system_.end) ledger_->note_skipped_turns(jump);
}

bool ReferenceEngine::serve_events() {
    system_.serve_events();
    if (system_.end) return false;
    const Effects& effects = poll_.run(interpreter_, system_.memory);
    system_.plan_events();
    if (!effects.trap) return true;
    pipeline_.interrupt(hart_.pipeline);
    take_trap(*effects.trap);
    return false;
}

void ReferenceEngine::sleep(uint64_t limit) {
    if (!system_.expects_event()) return system_.stop(StopReason::Idle, "");
    const uint64_t cycles = std::clamp(system_.next_event, hart_.cycles + 1, limit) - hart_.cycles;
    pipeline_.idle(hart_.pipeline, cycles);
    hart_.stall(Stall::Idle, cycles);
}

void ReferenceEngine::wait_for_port(uint64_t limit) {
    const uint64_t cycles = std::min(hart_.held_cycles, limit - hart_.cycles);
    hart_.held_cycles -= cycles;
    pipeline_.idle(hart_.pipeline, cycles);
    hart_.stall(Stall::MemoryPort, cycles);
}

void ReferenceEngine::take_trap(Trap trap) {
    system_.guard.note_trap(trap.kind, trap.detail);
    std::optional<CoreProgram>& entry = trap_entries_[trap.kind];
    if (!entry) entry.emplace(system_.spec.instructions.trap_program(trap.kind));
    const Effects& effects = entry->run(interpreter_, system_.memory, {hart_.pc, trap.detail});
    hart_.pipeline.slot = {};
    if (!effects.jumped) return system_.stop(StopReason::Fault, describe_trap(system_, trap, hart_.pc));

    FirstTrap& first = system_.first_trap;
    if (first.instructions != hart_.instructions) {
        first = {trap, hart_.pc, hart_.instructions};
        if (trap.kind != PZ_TRAP_INTERRUPT && trap.kind != PZ_TRAP_SYSTEM_CALL)
            system_.last_fault = {trap, system_.call_state(), hart_.instructions};
    } else if (effects.target == hart_.pc) {
        return system_.stop(StopReason::Stuck,
                            fmt::format("the trap handler's first instruction traps: {}. The first trap, at 0x{:08x}, "
                                        "was: {}",
                                        describe_trap(system_, trap, hart_.pc), first.pc,
                                        describe_trap(system_, first.trap, first.pc)));
    }
    if (ledger_ != nullptr) ledger_->note_trap(effects.target);
    hart_.pc = effects.target;
    system_.check_stops();
    system_.check_target();
}

} // namespace pzsim
