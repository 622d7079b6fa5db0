#include "engine/jit/jit_engine.hpp"

namespace pzsim::jit {
namespace {

constexpr uint64_t largest_budget = 1 << 30; // the stall counts have 32 bits

} // namespace

JitEngine::JitEngine(System& system, Tuning tuning)
    : system_(system), hart_(system.hart), reference_(system), tuning_(tuning),
      most_hot_visits_(uint16_t(4 * tuning.hot_visits)),
      translations_(std::make_unique<Translations>(system, reference_, tuning, exact_)) {}

// With a budget of one horizon more, translated code passes the goal before a test fails. The next quantum enters it
// again just there, so nothing is stepped.
void JitEngine::run_quantum(uint64_t goal) {
    run(goal, goal + std::min({translations_->longest_horizon(), Machine::max_overshoot, never - goal}));
}

void JitEngine::run(uint64_t goal, uint64_t limit) {
    const profile::Ledger::Run run{ledger()};
    while (!system_.end && hart_.cycles < goal) {
        const bool may_be_hot = hart_.cycles < system_.next_event && !hart_.idle && !system_.on_retirement;
        const bool is_cold = may_be_hot && !run_hot(goal, limit);
        if (system_.end || hart_.cycles >= goal) break;
        const uint64_t instructions = hart_.instructions;
        const bool goes_on = is_cold ? reference_.run_onward(goal) : reference_.step(goal);
        has_jumped_ = !goes_on || (has_jumped_ && hart_.instructions == instructions);
    }
}

[[gnu::always_inline]] inline bool JitEngine::run_hot(uint64_t goal, uint64_t limit) {
    const bool has_jumped = std::exchange(has_jumped_, false);
    if (translations_->counters && !has_jumped) return true;
    if (!translations_->bring_up_to_date()) drop_translations();
    Stepper& stepper = translations_->stepper;
    Step* step = stepper.find();
    if (step == nullptr) return false;
    // The return from an interrupt may go anywhere.
    step->is_entry |= has_jumped && (step->instruction->translations == 0 || translations_->counters ||
                                     system_.first_trap.instructions == hart_.instructions);
    Onward onward{step, step->is_entry && !system_.host.wants_records() && stepper.is_due(*step, limit)};
    while (onward.step != nullptr) {
        if (onward.is_due) {
            onward = run_translated(*onward.step, goal, limit);
        } else if (translations_->counters) {
            break; // the stepper keeps no profile
        } else {
            onward = {stepper.run(*onward.step, goal, limit), true};
        }
    }
    return true;
}

[[gnu::always_inline]] inline JitEngine::Onward JitEngine::run_translated(Step& entry, uint64_t goal, uint64_t limit) {
    Translations& translations = *translations_;
    if (entry.entrance == nullptr || hart_.cycles >= goal || !translations.knows_memory()) {
        translations.stepper.stand_at(entry);
        if (entry.entrance != nullptr) return {};
        if (!translations.add(entry, false)) return drop_translations();
        return {&entry, entry.entrance != nullptr && translations.stepper.is_due(entry, limit)};
    }
    limit = std::min(limit, system_.next_event);
    const uint64_t instructions = hart_.instructions;
    const auto budget = int32_t(std::min(limit - hart_.cycles, largest_budget));
    Departure counted;
    Departure& departure = translations.counters
                               ? counted = translations.counters->run(translations.host(), entry.entrance, budget)
                               : translations.host().run(entry.entrance, budget);
    translated_executions_ += hart_.instructions - instructions;
    if (departure.reason == Departure::Handover) return take_over(departure.point);
    Step* const next = translations.stepper.move_to(departure);
    if (translations.counters) translations.counters->arrive();
    if (departure.reason <= Departure::IndirectJump) return arrive(departure, next, goal, limit);
    if (hart_.cycles >= goal) return {};
    if (departure.reason == Departure::Budget && next != nullptr) return go_on_checked(*next);
    return translations.tolerates(departure) ? Onward{next} : drop_translations();
}

// The rights may have changed, so the steps of the present domain may not apply.
JitEngine::Onward JitEngine::take_over(Point point) {
    translations_->stepper.move_to(point);
    has_jumped_ = true;
    if (system_.on_probe && system_.code.at(point.pc).probed) system_.on_probe();
    return {};
}

JitEngine::Onward JitEngine::arrive(const Departure& departure, Step* next, uint64_t goal, uint64_t limit) {
    const bool is_probed = next != nullptr ? next->instruction->probed : system_.code.at(hart_.pc).probed;
    if (is_probed && system_.on_probe) system_.on_probe();
    if (next == nullptr || system_.end || system_.code.has_stale_translations()) return {};
    next->is_entry = true;
    // Every way to a probe leads through this engine.
    if (const Code code = next->entrance; code != nullptr && !next->is_checked && !is_probed) {
        HostCode& host = translations_->host();
        departure.reason == Departure::Jump ? host.link(departure.point, code) : host.add_target(departure.point, code);
    }
    return {next, hart_.cycles < goal && translations_->stepper.is_due(*next, limit, true)};
}

// The cycles up to an exact stop are stepped, until that has happened often enough to repay a checked copy.
JitEngine::Onward JitEngine::go_on_checked(Step& step) {
    if (++step.failed_tests < tuning_.hot_visits || step.instruction->probed || ledger() != nullptr) return {&step};
    step.failed_tests = 0;
    return translations_->add(step, true) ? Onward{&step} : drop_translations();
}

JitEngine::Onward JitEngine::drop_translations() {
    flush_ledger();
    dropped_regions_ += translations_->region_count();
    // Code that has changed may well change again.
    tuning_.hot_visits = std::min<uint16_t>(tuning_.hot_visits + 2, most_hot_visits_);
    translations_.reset(); // first, since the next will use the same context
    translations_ = std::make_unique<Translations>(system_, reference_, tuning_, exact_);
    return {};
}

void JitEngine::set_ledger(profile::Ledger* ledger) {
    reference_.set_ledger(ledger);
    drop_translations();
}

void JitEngine::flush_ledger() {
    if (translations_->counters) translations_->counters->flush();
}

} // namespace pzsim::jit
