#include "pipeline/cached_fetch.hpp"

#include "pipeline/cache.hpp"
#include "pipeline/data_port.hpp"
#include "pipeline/predictor.hpp"

namespace pzsim {
namespace {

using Flow = InstructionTiming::Flow;

// Turns the latches from stage `last` back to stage `first` into bubbles.
void squash(const PipelineConfig& config, CachedFetchState& fetch, unsigned first, unsigned last, Stall cause) {
    for (unsigned stage = first; stage <= last; ++stage) fetch.latches[stage] = cause;
    if (first <= config.decode_stage && config.decode_stage <= last) {
        fetch.is_looked_up = false;
        fetch.decode_guess = no_guess;
    }
    if (last == config.execute_stage) {
        fetch.execute_pc = 0;
        fetch.execute_guess = no_guess;
    }
}

void block(CachedFetchState& fetch, unsigned cycles, Stall cause) {
    if (cycles <= fetch.blocked) return;
    fetch.blocked = cycles;
    fetch.blocked_cause = cause;
}

// A debugger may have moved the pc, or a store may have changed an instruction after it was decoded.
bool is_lost(const PipelineConfig& config, const PipelineState& state, const InstructionTiming& next) {
    const CachedFetchState& fetch = state.fetch;
    if (state.wrong_path != Stall::None) return false;
    if (fetch.latches[config.execute_stage] != Stall::None)
        return fetch.is_stopped && fetch.latches[config.decode_stage] != Stall::None;
    if (config.decode_lead() > 0) return next.pc != fetch.execute_pc;
    return !fetch.is_resuming && next.pc != fetch.decode_pc;
}

} // namespace

CachedFetch::CachedFetch(const PipelineConfig& config, const BackEnd& back, PipelineState& state,
                         const InstructionTiming& next, RunTimeData& data)
    : config_(config), back_(back), state_(state), fetch_(state.fetch), data_(data) {
    if (is_lost(config, state, next)) restart(config, fetch_, config.execute_stage + 1, Stall::Fetch);

    const auto timing_at = [&](uint32_t pc) { return pc == next.pc ? &next : &data.peek(pc); };
    if (fetch_.latches[config.decode_stage] == Stall::None) {
        if (std::exchange(fetch_.is_resuming, false)) fetch_.decode_pc = next.pc;
        decoding_ = timing_at(fetch_.decode_pc);
        if (!fetch_.is_looked_up) look_up();
    }
    if (config.decode_lead() == 0) {
        executing_ = decoding_;
    } else if (fetch_.latches[config.execute_stage] == Stall::None) {
        executing_ = state.wrong_path == Stall::None ? &next : timing_at(fetch_.execute_pc);
    }
}

// One line a cycle: an instruction that lies in two takes a second cycle unless the first is known.
void CachedFetch::look_up() {
    const CacheConfig& geometry = *config_.icache;
    const InstructionTiming& instruction = *std::exchange(decoding_, nullptr);
    const uint32_t first = instruction.pc | (geometry.line_bytes - 1);
    const uint32_t last = (instruction.pc + instruction.length - 1) | (geometry.line_bytes - 1);
    if (const uint32_t line = fetch_.known_line == first ? last : first; line != fetch_.known_line) {
        const Cache cache{geometry, Table::InstructionCache, data_};
        fetch_.known_line = line;
        if (!cache.hits(data_.constant(line), false)) {
            data_.count(Event::InstructionMiss);
            cache.fill(data_.constant(line), false);
            refill_cycles_ = config_.bus.transfer_cycles(geometry.line_bytes / 4, wait_states_at(config_, line)) +
                             config_.bus.response_cycles;
            return;
        }
        if (line != last) return;
    }
    data_.count(Event::InstructionHit);
    decoding_ = &instruction;
    fetch_.is_looked_up = true;
    if (instruction.flow == Flow::IndirectJump || instruction.has_delay_slot) return;
    fetch_.decode_guess = Predictor{config_.predictor, data_}.guess(instruction);
    if (instruction.flow == Flow::Jump && instruction.redirect_stage <= config_.decode_stage &&
        instruction.redirect_delay == 0)
        fetch_.decode_guess = std::min(fetch_.decode_guess, instruction.redirect_stage);
}

Stall CachedFetch::bubble_cause() const {
    const Stall cause = fetch_.latches[config_.execute_stage];
    return cause != Stall::None ? cause : lookup_cause();
}

Stall CachedFetch::decode_hazard() const {
    if (config_.decode_lead() == 0) return Stall::None;
    if (back_.holds_decode(state_) || (executing_ != nullptr && executing_->holds_decode)) return Stall::System;
    if (decoding_ == nullptr) return Stall::None;
    if (executing_ != nullptr &&
        config_.execute_stage < unsigned{executing_->result_stage} + decoding_->operand_delay &&
        executing_->writes.meets(decoding_->reads))
        return executing_->use_cause;
    return back_.read_hazard(state_, *decoding_, 0);
}

// Clearing takes a cycle for each set, and waits for the fetches under way. Returns whether it halts fetch.
bool CachedFetch::step_clearing() {
    const bool is_wanted = fetch_.must_clear || (decoding_ != nullptr && decoding_->clears_icache);
    const bool starts = fetch_.must_clear &&
                        std::ranges::count(std::span{fetch_.latches}.first(config_.decode_stage), Stall::None) == 0;
    fetch_.must_clear = is_wanted && !starts;
    if (starts) {
        Cache{*config_.icache, Table::InstructionCache, data_}.clear();
        fetch_.known_line = 0;
        block(fetch_, config_.icache->sets + 1, Stall::System);
    }
    return is_wanted;
}

void CachedFetch::stop_behind(unsigned stage) {
    squash(config_, fetch_, 0, stage - 1, Stall::Trap);
    fetch_.is_stopped = true;
    if (stage > config_.decode_stage) decoding_ = nullptr;
}

void CachedFetch::advance(Stall fetched) {
    const Guess guess = std::exchange(fetch_.decode_guess, no_guess);
    for (unsigned stage = 0; stage <= config_.execute_stage; ++stage) std::swap(fetched, fetch_.latches[stage]);
    fetch_.is_looked_up = false;
    if (config_.decode_lead() > 0) {
        fetch_.execute_pc = decoding_ != nullptr ? decoding_->pc : 0;
        fetch_.execute_guess = guess;
    }
    if (decoding_ == nullptr) return;
    fetch_.decode_pc = guess == no_guess ? decoding_->pc + decoding_->length : decoding_->target;
    if (guess != no_guess && guess > 0)
        squash(config_, fetch_, config_.decode_stage + 1 - guess, config_.decode_stage, decoding_->redirect_cause);
}

bool CachedFetch::end_cycle(const BackCycle& back, bool execute_is_held) {
    const unsigned decode = config_.decode_stage;
    Stall waiting = decode_hazard();
    if (fetch_.latches[decode] == Stall::None && decoding_ == nullptr) waiting = lookup_cause();
    const bool advances = waiting == Stall::None && !execute_is_held;

    Stall fetched = fetch_.blocked_cause;
    if (fetch_.blocked > 0 && --fetch_.blocked == 0) fetch_.blocked_cause = Stall::None;
    if (step_clearing() && fetched == Stall::None) fetched = Stall::System;
    if (decoding_ != nullptr && decoding_->stop_fetch == StopFetch::InDecode) stop_behind(decode);
    if (executing_ != nullptr && executing_->stop_fetch == StopFetch::InExecute) stop_behind(config_.execute_stage);
    if (fetch_.is_stopped && !back.redirects() && fetched == Stall::None) fetched = Stall::Trap;

    if (advances) {
        advance(fetched);
        return true;
    }
    if (!execute_is_held && config_.decode_lead() > 0) squash(config_, fetch_, decode + 1, decode + 1, waiting);
    if (back.redirects()) fetch_.latches[0] = state_.wrong_path;
    if (refill_cycles_ > 0) {
        squash(config_, fetch_, 0, decode, Stall::InstructionCache);
        block(fetch_, refill_cycles_, Stall::InstructionCache);
    }
    return false;
}

void CachedFetch::restart(const PipelineConfig& config, CachedFetchState& fetch, unsigned bubbles, Stall cause) {
    const unsigned latches = config.execute_stage + 1;
    bubbles = std::max(bubbles, config.decode_lead());
    squash(config, fetch, latches - std::min(bubbles, latches), config.execute_stage, cause);
    if (bubbles > latches) block(fetch, bubbles - latches, cause);
    fetch.decode_pc = 0;
    fetch.decode_guess = no_guess;
    fetch.is_resuming = true;
    fetch.is_looked_up = fetch.is_stopped = false;
}

} // namespace pzsim
