#include "pipeline/execute_stage.hpp"

#include "pipeline/data_port.hpp"

#include <bit>

namespace pzsim {
namespace {

using Flow = InstructionTiming::Flow;

// Finds a number from 0 to `most`, a bit at a time.
unsigned decide_number(Word number, unsigned most) {
    unsigned found = 0;
    for (unsigned bit = std::bit_floor(most); bit > 0; bit /= 2)
        if (found + bit <= most && decide(differ(number & bit, 0), Question::OperandBit)) found += bit;
    return found;
}

Word leading_zeros(Word value) {
    return combine(ir::Opcode::CountLeadingZeros, value, value);
}

[[gnu::noinline]] unsigned cycles_for(OperandCycles rule, Word operand) {
    switch (rule) {
    case OperandCycles::None: return 0;
    case OperandCycles::LeadingZeros: return decide_number(leading_zeros(operand), 32);
    case OperandCycles::LeadingSigns:
        return decide_number(select(operand >> 31, leading_zeros(operand ^ UINT32_MAX) - 1, leading_zeros(operand)),
                             32);
    case OperandCycles::SignificantBits: return 32 - decide_number(leading_zeros(operand), 32);
    default: return 4 - decide_number(leading_zeros(operand) >> 3, 4);
    }
}

} // namespace

unsigned ExecuteStage::cycles_of(const InstructionTiming& next) const {
    if (next.flow == Flow::Branch && next.taken_cycles > 0)
        return decide(data_.operand(next, next.jump_condition), Question::Taken) ? next.taken_cycles : next.cycles;
    if (next.operand_cycles == OperandCycles::None && next.zero_cycles == 0) return next.cycles;
    const Word operand = next.operand_offset == 0 ? data_.constant(0) : data_.read_register(next.operand_offset);
    if (next.zero_cycles > 0 && decide(equal(operand, 0), Question::ZeroOperand)) return next.zero_cycles;
    return next.cycles + cycles_for(next.operand_cycles, operand);
}

Stall ExecuteStage::start(const InstructionTiming& instruction, const BackCycle& back) {
    const unsigned execute = config_.execute_stage;
    // Behind an instruction that ends early, this stage may move while a result is still held up in a later one.
    const unsigned lead = config_.decode_lead() + (back.held == Stall::None && back.held_latches > 0 ? 1 : 0);
    if (const Stall cause = back_.read_hazard(state_, instruction, lead); cause != Stall::None)
        return back.held != Stall::None ? back.held : cause;
    const bool always_jumps =
        instruction.flow == Flow::Jump || instruction.flow == Flow::IndirectJump || instruction.refetches;
    if (instruction.redirects_early && always_jumps && config_.has_fetch_queue() &&
        !std::exchange(state_.has_turned, true))
        state_.queue.turn_in = 1;
    if (const Stall cause = back_.other_hazard(state_, instruction, lead); cause != Stall::None) return cause;

    state_.has_started = true;
    if (instruction.busy_stage == execute)
        state_.execute_wait = uint16_t((is_on_path() ? cycles_of(instruction) : instruction.cycles) - 1);
    if (is_on_path() && instruction.access.bytes > 0 && config_.data_port.request_stage == execute) {
        const DataPort::Waits waits = DataPort{config_, instruction, data_}.waits();
        state_.execute_wait +=
            uint16_t(waits.request + (config_.data_port.response_stage == execute ? waits.response : 0));
        if (waits.cause == Stall::WaitState) state_.cause = waits.cause;
    }
    return Stall::None;
}

Stall ExecuteStage::add_access(const InstructionTiming& next) {
    Latch& latch = *leaving_;
    const DataPort port{config_, next, data_};
    const unsigned first = back_.first_stage();
    if (config_.data_port.response_stage >= first) {
        const DataPort::Waits waits = port.waits();
        if (config_.data_port.request_stage >= first)
            latch.waits[config_.data_port.request_stage - first] += uint16_t(waits.request);
        latch.waits[config_.data_port.response_stage - first] += uint16_t(waits.response);
        latch.wait_cause = waits.cause;
        latch.is_access = true;
    }
    const Stall replay = config_.has_data_bus() ? port.route(state_, latch) : Stall::None;
    if (replay != Stall::None) {
        latch.redirect_stage = uint8_t(back_.bus_stage());
        latch.is_dropped = true;
        state_.is_replaying = true;
    }
    return replay;
}

Stall ExecuteStage::leave(const InstructionTiming& instruction) {
    is_held_ = state_.has_started = false;
    state_.cause = Stall::None;
    leaving_ = back_.latch_for(state_, instruction);
    if (!is_on_path()) return state_.wrong_path;

    if (instruction.busy_stage >= back_.first_stage())
        leaving_->waits[instruction.busy_stage - back_.first_stage()] = uint16_t(cycles_of(instruction) - 1);
    if (instruction.access.bytes > 0)
        if (const Stall replay = add_access(instruction); replay != Stall::None) return replay;
    state_.is_replaying = false;
    if (instruction.unit_wait > 0) job_ = {instruction.writes, instruction.unit_wait, instruction.busy_cause};
    return Stall::None;
}

Stall ExecuteStage::step(const InstructionTiming* instruction, Stall bubble, const BackCycle& back) {
    if (state_.bubbles > 0) return --state_.bubbles > 0 ? state_.cause : std::exchange(state_.cause, Stall::None);
    if (instruction == nullptr) {
        is_held_ = back.held != Stall::None;
        return bubble;
    }
    if (!state_.has_started)
        if (const Stall cause = start(*instruction, back); cause != Stall::None) return cause;
    if (state_.execute_wait > 0)
        return state_.execute_wait-- >= instruction->cycles && state_.cause != Stall::None ? state_.cause
                                                                                           : instruction->busy_cause;
    if (back.held != Stall::None) return back.held;
    return state_.refill_wait > 0 ? Stall::DataCache : leave(*instruction);
}

// Only the load that missed lies before it, and it has not waited for that: so the registers hold its operands.
void ExecuteStage::resolve_replayed(const InstructionTiming& jump, Guess guess) {
    if (jump.flow == Flow::Onward || jump.redirect_stage < back_.first_stage()) return;
    if (decide(data_.operand(jump, jump.jump_condition), Question::Taken) == (guess != no_guess)) return;
    leaving_->redirect_stage = jump.redirect_stage;
    leaving_->ends_here = false;
}

void ExecuteStage::end_cycle() {
    if (leaving_) back_.enter(state_, *leaving_);
    if (job_) state_.jobs[state_.job_count++] = *job_;
}

} // namespace pzsim
