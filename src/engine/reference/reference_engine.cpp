#include "engine/reference/reference_engine.hpp"

#include "engine/reference/trap_text.hpp"

#include <fmt/core.h>

namespace pzsim {

ReferenceEngine::ReferenceEngine(System& system)
    : system_(system), hart_(system.hart), pipeline_(system.spec.pipeline), interpreter_(system), data_(system),
      poll_(system.spec.instructions.poll_program()) {
    interpreter_.run(system.spec.instructions.reset_program());
}

void ReferenceEngine::run(uint64_t limit) {
    while (!system_.end && hart_.cycles < limit) run_to_jump(limit);
}

void ReferenceEngine::run_to_jump(uint64_t limit) {
    while (step(limit)) {
    }
}

bool ReferenceEngine::step(uint64_t limit) {
    CachedInstruction& next = system_.code.at(hart_.pc);
    data_.set_next(next);
    while (hart_.cycles < limit) {
        if (hart_.cycles >= system_.next_event && Pipeline::can_interrupt(hart_.pipeline) && !serve_events())
            return false;
        if (hart_.idle) {
            sleep(limit);
            return false;
        }
        const Stall cause = pipeline_.tick(hart_.pipeline, next.timing, data_);
        if (cause == Stall::None) return execute(next);
        hart_.stall(cause);
    }
    return false;
}

bool ReferenceEngine::execute(CachedInstruction& instruction) {
    const Effects effects = interpreter_.run(instruction.program);
    if (effects.trap) {
        pipeline_.trap(hart_.pipeline, instruction.timing);
        hart_.stall(Stall::Trap);
        take_trap(*effects.trap);
        return false;
    }
    ++hart_.cycles;
    ++hart_.instructions;
    ++instruction.executions;
    instruction.last_access = effects.accessed;
    pipeline_.complete(hart_.pipeline, instruction.timing, effects.jumped, data_);
    if (system_.on_retirement) system_.on_retirement({instruction.pc, system_.cycles_at_retirement() - 1});
    if (instruction.spins && system_.next_event == never)
        system_.stop(StopReason::Stuck, "it jumps to itself with no interrupt to come; end the program with exit()");
    if (system_.end) {
        hart_.stall(Stall::Fill, pipeline_.cycles_to_retire(hart_.pipeline));
        return false;
    }

    const bool goes_on = !effects.jumped && !instruction.needs_reference;
    hart_.pc = effects.jumped ? effects.target : hart_.pc + instruction.length;
    if (effects.jumped) ++instruction.jumps;
    if (system_.on_probe && system_.code.at(hart_.pc).probed) system_.on_probe();
    return goes_on;
}

bool ReferenceEngine::serve_events() {
    system_.serve_events();
    if (system_.end) return false;
    const Effects effects = interpreter_.run(poll_);
    if (!effects.trap) return true;
    pipeline_.interrupt(hart_.pipeline);
    take_trap(*effects.trap);
    return false;
}

void ReferenceEngine::sleep(uint64_t limit) {
    if (system_.next_event == never) {
        return system_.stop(StopReason::Stuck, "it waits for an interrupt, and none is to come; enable one, or end "
                                               "the program with exit()");
    }
    const uint64_t cycles = std::clamp(system_.next_event, hart_.cycles + 1, limit) - hart_.cycles;
    pipeline_.idle(hart_.pipeline, cycles);
    hart_.stall(Stall::Idle, cycles);
}

void ReferenceEngine::take_trap(Trap trap) {
    ir::Program& entry = trap_entries_[trap.kind];
    if (entry.empty()) entry = system_.spec.instructions.trap_program(trap.kind);
    const Effects effects = interpreter_.run(entry, {hart_.pc, trap.detail});
    if (!effects.jumped) return system_.stop(StopReason::Fault, describe_trap(system_.spec, trap));

    if (first_trap_.instructions != hart_.instructions) {
        first_trap_ = {trap, hart_.pc, hart_.instructions};
    } else if (effects.target == hart_.pc) {
        return system_.stop(StopReason::Stuck,
                            fmt::format("the trap handler's first instruction traps: {}. The first trap, at 0x{:08x}, "
                                        "was: {}",
                                        describe_trap(system_.spec, trap), first_trap_.pc,
                                        describe_trap(system_.spec, first_trap_.trap)));
    }
    hart_.pc = effects.target;
}

} // namespace pzsim
