#include "pipeline/pipeline.hpp"

#include <fmt/core.h>

#include <utility>

namespace pzsim {
namespace {

using Latch = PipelineState::Latch;
using Job = PipelineState::Job;

Latch bubble(Stall cause) {
    return {{}, false, cause};
}

unsigned accessed_bytes(const ir::Program& program) {
    unsigned bytes = 0;
    for (const ir::MicroOp& op : program) bytes += op.bytes;
    return bytes;
}

} // namespace

InstructionTiming Pipeline::timing_of(const ir::DecodedInstruction& instruction) const {
    InstructionTiming timing{instruction.reads, instruction.writes};
    timing.result_stage = uint8_t(config_.execute_stage);
    timing.redirect_stage = uint8_t(config_.indirect_jump_stage);
    timing.redirect_cause = Stall::Jump;
    if (instruction.record == nullptr) return timing;

    switch (instruction.record->timing) {
    case PZ_TIMING_LOAD:
        timing.result_stage = uint8_t(config_.load_result_stage);
        timing.use_cause = Stall::LoadUse;
        break;
    case PZ_TIMING_MULTIPLY:
    case PZ_TIMING_MULTIPLY_HIGH:
        timing.result_stage = uint8_t(config_.multiply_result_stage);
        timing.use_cause = Stall::MultiplyUse;
        break;
    case PZ_TIMING_DIVIDE:
        timing.execute_wait = uint8_t(config_.divide_cycles - 1);
        timing.busy_cause = Stall::Divide;
        break;
    case PZ_TIMING_BRANCH:
        timing.redirect_stage = uint8_t(config_.branch_stage);
        timing.redirect_cause = Stall::Branch;
        break;
    case PZ_TIMING_JUMP: timing.redirect_stage = uint8_t(config_.jump_stage); break;
    default: break;
    }

    if (const auto port = config_.port_bytes.find(instruction.extension); port != config_.port_bytes.end())
        timing.memory_wait = uint8_t((std::max(1U, accessed_bytes(instruction.program)) - 1) / port->second);
    for (size_t n = 0; n < config_.units.size() && instruction.record->unit != nullptr; ++n) {
        const UnitConfig& unit = config_.units[n];
        if (unit.name != instruction.record->unit) continue;
        (unit.overlap ? timing.unit_wait : timing.execute_wait) = uint8_t(unit.latency - 1);
        timing.busy_cause = Stall(size_t(Stall::FirstUnit) + n);
    }
    return timing;
}

std::vector<std::string> Pipeline::stall_causes() const {
    std::vector<std::string> names{stall_names.begin(), stall_names.end()};
    for (const UnitConfig& unit : config_.units) names.push_back(fmt::format("{}_{}", unit.extension->name, unit.name));
    return names;
}

PipelineState Pipeline::reset() const {
    PipelineState state;
    flush(state, Stall::Fill);
    return state;
}

Stall Pipeline::tick(PipelineState& state, const InstructionTiming& next) const {
    Latch& execute = state.latches[config_.execute_stage];
    Latch& after = state.latches[config_.execute_stage + 1];
    if (!execute.occupied) advance_front(state, next);
    advance_back(state);

    if (!execute.occupied) return execute.cause;
    if (execute.wait > 0) {
        --execute.wait;
        return next.busy_cause;
    }
    if (after.occupied) return Stall::MemoryPort;

    const bool is_late = next.result_stage > config_.execute_stage;
    after = {is_late ? next.writes : ir::RegisterSet{}, true, next.use_cause, next.memory_wait, next.result_stage};
    execute = {};
    if (next.unit_wait > 0) state.jobs[state.job_count++] = {next.writes, next.busy_cause, next.unit_wait};
    return Stall::None;
}

// The latches before the execute stage don't say what they hold: it may lie on a wrong path, and never matters then.
void Pipeline::advance_front(PipelineState& state, const InstructionTiming& next) const {
    const unsigned execute = config_.execute_stage;
    if (state.latches[execute - 1].occupied) {
        if (const Stall cause = hazard(state, next); cause != Stall::None) {
            state.latches[execute] = bubble(cause);
            return;
        }
        state.latches[execute - 1].wait = next.execute_wait;
    }
    for (unsigned stage = execute; stage > 0; --stage) state.latches[stage] = state.latches[stage - 1];
    state.latches[0] = {{}, true};
}

void Pipeline::advance_back(PipelineState& state) const {
    // Oldest stage first, so that an instruction can move into a latch emptied in this same cycle.
    for (unsigned stage = config_.stages - 1; stage > config_.execute_stage; --stage) {
        Latch& latch = state.latches[stage];
        if (!latch.occupied) continue;
        if (latch.wait > 0) {
            --latch.wait;
            continue;
        }
        if (stage >= latch.result_stage) latch.pending = {};
        if (stage + 1 < config_.stages) state.latches[stage + 1] = latch;
        latch = {};
    }
    uint8_t kept = 0;
    for (uint8_t n = 0; n < state.job_count; ++n) {
        Job job = std::exchange(state.jobs[n], {});
        if (--job.wait > 0) state.jobs[kept++] = job;
    }
    state.job_count = kept;
}

Stall Pipeline::hazard(const PipelineState& state, const InstructionTiming& next) const {
    for (unsigned stage = config_.execute_stage + 1; stage < config_.stages; ++stage) {
        const Latch& latch = state.latches[stage];
        if (latch.pending.meets(next.reads)) return latch.wait > 0 ? Stall::MemoryPort : latch.cause;
    }
    unsigned units_in_use = 0;
    for (const Job& job : std::span{state.jobs.data(), state.job_count}) {
        // Results of one kind of unit arrive in order; any other write would be overtaken.
        const bool same_unit = job.unit == next.busy_cause;
        if (job.pending.meets(next.reads) || (!same_unit && job.pending.meets(next.writes))) return job.unit;
        units_in_use += same_unit ? 1 : 0;
    }
    if (next.unit_wait == 0) return Stall::None;
    const UnitConfig& unit = config_.units[size_t(next.busy_cause) - size_t(Stall::FirstUnit)];
    return units_in_use == unit.count || state.job_count == state.jobs.size() ? next.busy_cause : Stall::None;
}

void Pipeline::squash(PipelineState& state, unsigned slots, Stall cause) const {
    for (unsigned slot = 1; slot <= slots; ++slot) state.latches[config_.execute_stage - slot] = bubble(cause);
}

void Pipeline::redirect(PipelineState& state, const InstructionTiming& executed) const {
    // While it was in stage n, n slots were fetched behind it from the wrong path.
    squash(state, executed.redirect_stage, executed.redirect_cause);
}

void Pipeline::cancel(PipelineState& state, const InstructionTiming& executed) const {
    state.latches[config_.execute_stage + 1] = {};
    if (executed.unit_wait > 0) state.jobs[--state.job_count] = {};
}

void Pipeline::flush(PipelineState& state, Stall cause) const {
    squash(state, config_.execute_stage, cause);
}

void Pipeline::idle(PipelineState& state, uint64_t cycles) const {
    constexpr uint64_t longest_work = UINT8_MAX + max_stages;
    for (uint64_t n = std::min(cycles, longest_work); n > 0; --n) advance_back(state);
}

unsigned Pipeline::cycles_to_retire(PipelineState state) const {
    const std::span back{&state.latches[config_.execute_stage + 1], config_.stages - config_.execute_stage - 1};
    unsigned cycles = 0;
    for (; std::ranges::any_of(back, &Latch::occupied); ++cycles) advance_back(state);
    return cycles;
}

void Pipeline::normalise(PipelineState& state) const {
    if (Latch& execute = state.latches[config_.execute_stage]; !execute.occupied) execute = {};
    for (unsigned stage = config_.execute_stage + 1; stage < config_.stages; ++stage) {
        Latch& latch = state.latches[stage];
        if (latch.pending.empty()) latch = {{}, latch.wait > 0, Stall::None, latch.wait};
    }
}

} // namespace pzsim
