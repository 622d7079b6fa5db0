#include "pipeline/back_end.hpp"

#include <algorithm>
#include <bit>

namespace pzsim {

// A core whose last stage executes still gets one latch, in which its accesses wait for the bus.
BackEnd::BackEnd(const PipelineConfig& config)
    : config_(config), first_stage_(config.execute_stage + 1), latch_count_(std::max(1U, config.stages - first_stage_)),
      bus_latch_(std::max(config.data_port.response_stage, first_stage_) - first_stage_) {
    const auto note = [&](const ClassTiming& timing) {
        slack_ = std::max(slack_, config.decode_lead() + timing.operand_delay);
        tracks_occupancy_ |= timing.drains;
    };
    for (const ClassTiming& timing : config.classes) note(timing);
    for (const TimingGroup& group : config.groups) note(group.timing);
}

Stall BackEnd::use_bus(PipelineState& state, Latch& latch) const {
    if (state.transfer_count >= std::max(1U, config_.data_port.write_buffer)) return Stall::WriteBuffer;
    // These counts include the present cycle.
    const uint32_t start = state.transfer_count == 0 ? 1 : state.transfers[state.transfer_count - 1];
    const uint32_t end = state.transfers[state.transfer_count++] = start + std::exchange(latch.bus_cycles, 0);
    const auto answered = uint16_t(std::min<uint32_t>(end + config_.bus.response_cycles, UINT16_MAX));
    switch (std::exchange(latch.request, Latch::Request::None)) {
    case Latch::Request::Await: latch.waits[bus_latch_] = uint16_t(answered - 2); return latch.wait_cause;
    case Latch::Request::Refill:
        state.refill_wait = answered;
        latch.waits[bus_latch_] = 1;
        return latch.wait_cause;
    default: return Stall::None;
    }
}

BackCycle BackEnd::begin_cycle(PipelineState& state) const {
    BackCycle cycle;
    for (unsigned index = std::bit_width(state.active); index-- > 0;) {
        Latch& latch = state.latches[index];
        if (latch.redirect_stage == first_stage_ + index && latch.request != Latch::Request::Refill &&
            !cycle.redirects())
            cycle.redirecting = uint8_t(index);

        Stall cause = Stall::None;
        if (latch.waits[index] > 0) {
            // An access can't get on while an older one has the port.
            if (!latch.is_access || cycle.held == Stall::None) --latch.waits[index];
            cause = latch.wait_cause;
        } else if (index == bus_latch_ && latch.request != Latch::Request::None && cycle.held == Stall::None) {
            cause = use_bus(state, latch);
        }
        if (cause != Stall::None && cycle.held == Stall::None) {
            cycle.held = cause;
            cycle.held_latches = uint8_t(index + 1);
        }
    }
    if (state.latches[0].ends_here) {
        state.latches[0] = {};
        state.active &= uint8_t(~1U);
        cycle.held = Stall::None;
    }
    return cycle;
}

Stall BackEnd::read_hazard(const PipelineState& state, const InstructionTiming& reader, unsigned lead) const {
    for (unsigned index = 0; state.active >> index != 0; ++index) {
        const Latch& latch = state.latches[index];
        if (first_stage_ + index < latch.result_stage + lead + reader.operand_delay &&
            latch.pending.meets(reader.reads))
            return latch.use_cause;
    }
    return Stall::None;
}

Stall BackEnd::other_hazard(const PipelineState& state, const InstructionTiming& next, unsigned lead) const {
    for (unsigned index = 0; config_.orders_writes && state.active >> index != 0; ++index) {
        const Latch& latch = state.latches[index];
        const bool is_pending = first_stage_ + index < latch.result_stage + lead;
        if (is_pending && next.result_stage < latch.result_stage && latch.pending.meets(next.writes))
            return latch.use_cause;
    }
    if (const Latch& last = state.latches[0]; next.waits_for_write_port && last.use_cause == Stall::MultiplyUse &&
                                              last.pending.has_any_below(config_.shared_port_registers))
        return Stall::Multiply;
    if (next.drains && state.occupied != 0) return Stall::System;

    unsigned units_in_use = 0, youngest_wait = 0;
    for (const Job& job : std::span{state.jobs.data(), state.job_count}) {
        // Results of one kind of unit arrive in order; any other write would be overtaken.
        const bool same_unit = job.unit == next.busy_cause;
        if (job.pending.meets(next.reads) || (!same_unit && job.pending.meets(next.writes))) return job.unit;
        if (same_unit) youngest_wait = job.wait;
        units_in_use += same_unit ? 1 : 0;
    }
    if (next.unit_wait == 0) return Stall::None;
    const UnitConfig& unit = config_.units[size_t(next.busy_cause) - size_t(Stall::FirstUnit)];
    if (youngest_wait + unit.interval > unit.latency) return next.busy_cause;
    return units_in_use == unit.count || state.job_count == state.jobs.size() ? next.busy_cause : Stall::None;
}

bool BackEnd::holds_decode(const PipelineState& state) const {
    return state.active != 0 && std::ranges::any_of(state.latches, &Latch::holds_decode);
}

void BackEnd::end_cycle(PipelineState& state, const BackCycle& cycle) const {
    if (cycle.redirects()) {
        Latch& turning = state.latches[cycle.redirecting];
        turning.redirect_stage = turning.redirect_delay = 0;
        const unsigned dropped = cycle.redirecting + (turning.is_dropped ? 1U : 0U);
        std::fill_n(state.latches.begin(), dropped, Latch{});
        state.active &= uint8_t(~0U << dropped);
        state.occupied &= uint8_t(~0U << dropped);
    }
    // Oldest first, so that an instruction can move into a latch emptied in this same cycle.
    for (unsigned index = std::bit_width(state.active); index-- > cycle.held_latches;) {
        if ((state.active >> index & 1) == 0) continue;
        if (index + 1 < latch_count_) place(state, index + 1, state.latches[index]);
        state.latches[index] = {};
        state.active &= uint8_t(~(1U << index));
    }
    const unsigned staying = (1U << cycle.held_latches) - 1;
    state.occupied = uint8_t(((state.occupied & ~staying) << 1 | (state.occupied & staying)) % (1U << latch_count_));

    uint8_t kept = 0;
    for (uint8_t n = 0; n < state.job_count; ++n)
        if (Job job = std::exchange(state.jobs[n], {}); --job.wait > 0) state.jobs[kept++] = job;
    state.job_count = std::exchange(kept, 0);
    for (uint8_t n = 0; n < state.transfer_count; ++n)
        if (const uint32_t left = std::exchange(state.transfers[n], 0) - 1; left > 0) state.transfers[kept++] = left;
    state.transfer_count = kept;
    if (state.refill_wait > 0) --state.refill_wait;
}

// Forgets on the way what no longer matters.
void BackEnd::place(PipelineState& state, unsigned index, Latch latch) const {
    const bool is_pending = !latch.pending.empty() && is_late(latch.result_stage, first_stage_ + index);
    const bool waits = latch.waits != Latch{}.waits || latch.request != Latch::Request::None;
    if (index > bus_latch_) latch.store_slot = latch.store_bytes = 0;
    if (!is_pending) latch.pending = {}, latch.result_stage = 0, latch.use_cause = Stall::None;
    if (!waits) latch.wait_cause = Stall::None, latch.is_access = false;
    if (!is_pending && !waits && latch.store_bytes == 0 && latch.redirect_stage == 0 && !latch.holds_decode &&
        !latch.ends_here)
        return;
    state.latches[index] = latch;
    state.active |= uint8_t(1U << index);
}

Latch BackEnd::latch_for(const PipelineState& state, const InstructionTiming& instruction) const {
    Latch latch{instruction.writes};
    latch.result_stage = instruction.result_stage;
    latch.use_cause = instruction.use_cause;
    latch.wait_cause = instruction.busy_cause;
    latch.holds_decode = instruction.holds_decode;
    latch.ends_here = instruction.ends_early && state.active != 0;
    if (instruction.busy_stage >= first_stage_)
        latch.waits[instruction.busy_stage - first_stage_] = instruction.cycles - 1;
    return latch;
}

void BackEnd::enter(PipelineState& state, const Latch& latch) const {
    state.latches[0] = {};
    state.active &= uint8_t(~1U);
    place(state, 0, latch);
    if (tracks_occupancy_) state.occupied |= 1U;
}

} // namespace pzsim
