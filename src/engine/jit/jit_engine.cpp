#include "engine/jit/jit_engine.hpp"

#include "engine/jit/block_builder.hpp"
#include "engine/jit/budget.hpp"
#include "engine/jit/conventions.hpp"

namespace pzsim::jit {
namespace {

constexpr size_t max_domains = 256;
constexpr uint32_t tolerated_check_failures = 200;
// Once surprises have cost about as much as translating did, all is translated afresh from what they taught.
constexpr size_t surprises_per_node = 4;
constexpr uint64_t largest_budget = 1 << 30; // the stall counts have 32 bits

} // namespace

JitEngine::Translations::Translations(JitEngine& engine)
    : steps(engine.system_.spec.pipeline, engine.system_.code, states),
      stepper(engine.system_, engine.reference_, steps, states, engine.tuning_.hot_visits) {
    if (engine.ledger() != nullptr) counters.emplace(*engine.ledger());
}

JitEngine::JitEngine(System& system, Tuning tuning)
    : system_(system), hart_(system.hart), reference_(system), standard_(standard_convention(system.spec.instructions)),
      tuning_(tuning) {
    drop_translations();
}

// With a budget of one horizon more, translated code passes the goal before a test fails. The next quantum enters it
// again just there, so nothing is stepped.
void JitEngine::run_quantum(uint64_t goal) {
    run(goal, goal + std::min({longest_horizon_, Machine::max_overshoot, never - goal}));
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
    drop_stale_translations();
    Stepper& stepper = translations_->stepper;
    Step* step = stepper.find();
    if (step == nullptr) return false;
    // The return from an interrupt may go anywhere.
    step->is_entry |= has_jumped && (step->instruction->translations == 0 || translations_->counters ||
                                     system_.first_trap.instructions == hart_.instructions);
    bool is_due = step->is_entry && !system_.host.wants_records() && stepper.is_due(*step, limit);
    while (step != nullptr) {
        if (is_due) {
            std::tie(step, is_due) = run_translated(*step, goal, limit);
        } else if (translations_->counters) {
            break; // the stepper keeps no profile
        } else {
            step = stepper.run(*step, goal, limit);
            is_due = true;
        }
    }
    return true;
}

[[gnu::always_inline]] inline std::pair<Step*, bool> JitEngine::run_translated(Step& entry, uint64_t goal,
                                                                               uint64_t limit) {
    Translations& translations = *translations_;
    if (entry.entrance == nullptr || hart_.cycles >= goal || domain_->watch_version != system_.memory.watch_version()) {
        translations.stepper.stand_at(entry);
        if (entry.entrance != nullptr || !translate(entry, false)) return {};
        return {&entry, entry.entrance != nullptr && translations.stepper.is_due(entry, limit)};
    }
    limit = std::min(limit, system_.next_event);
    const uint64_t instructions = hart_.instructions;
    const auto budget = int32_t(std::min(limit - hart_.cycles, largest_budget));
    Departure counted;
    Departure& departure = translations.counters
                               ? counted = translations.counters->run(*translations.host, entry.entrance, budget)
                               : translations.host->run(entry.entrance, budget);
    translated_executions_ += hart_.instructions - instructions;
    if (departure.reason == Departure::Handover) {
        take_over(departure.point);
        return {};
    }
    Step* const next = translations.stepper.move_to(departure);
    if (translations.counters) translations.counters->arrive();
    if (departure.reason <= Departure::IndirectJump) return arrive(departure, next, goal, limit);
    if (hart_.cycles >= goal) return {};
    if (departure.reason == Departure::Budget && next != nullptr) return go_on_checked(*next);
    if (!calls_for_new_code(departure)) return {next, false};
    drop_translations();
    return {};
}

// The rights may have changed, so the steps of the present domain may not apply.
void JitEngine::take_over(Point point) {
    translations_->stepper.move_to(point);
    has_jumped_ = true;
    if (system_.on_probe && system_.code.at(point.pc).probed) system_.on_probe();
}

std::pair<Step*, bool> JitEngine::arrive(const Departure& departure, Step* next, uint64_t goal, uint64_t limit) {
    const bool is_probed = next != nullptr ? next->instruction->probed : system_.code.at(hart_.pc).probed;
    if (is_probed && system_.on_probe) system_.on_probe();
    if (next == nullptr || system_.end || system_.code.has_stale_translations()) return {};
    next->is_entry = true;
    // Every way to a probe leads through this engine.
    if (const Code code = next->entrance; code != nullptr && !next->is_checked && !is_probed) {
        HostCode& host = *translations_->host;
        departure.reason == Departure::Jump ? host.link(departure.point, code) : host.add_target(departure.point, code);
    }
    return {next, hart_.cycles < goal && translations_->stepper.is_due(*next, limit, true)};
}

// The cycles up to an exact stop are stepped, until that has happened often enough to repay a checked copy.
std::pair<Step*, bool> JitEngine::go_on_checked(Step& step) {
    if (++step.failed_tests < tuning_.hot_visits || step.instruction->probed || ledger() != nullptr)
        return {&step, false};
    step.failed_tests = 0;
    return {translate(step, true) ? &step : nullptr, false};
}

bool JitEngine::calls_for_new_code(const Departure& departure) {
    Translations& translations = *translations_;
    if (departure.reason == Departure::Surprise) return --translations.tolerated_surprises == 0;
    if (departure.reason != Departure::WideCheck ||
        ++translations.wide_check_failures[departure.checked] < tolerated_check_failures)
        return false;
    exact_.insert(departure.checked);
    return true;
}

bool JitEngine::translate(Step& entry, bool is_checked) {
    if (entry.kind == Step::Reference || !can_translate(*entry.instruction, ledger())) return true;
    if (drop_stale_translations()) return false;
    Translations& translations = *translations_;
    if (!translations.host) {
        translations.host = std::make_unique<HostCode>(system_, standard_);
        translations.host->set_plain_memory(domain_->memory);
    }
    if (translations.host->is_full(tuning_.cache_bytes) ||
        (translations.counters && translations.counters->is_full())) {
        drop_translations();
        return false;
    }
    Scope scope{ledger()};
    if (is_checked) {
        scope.has_fast_code = [&](Point point) {
            const Step* step = translations.steps.find(point);
            return step != nullptr && step->entrance != nullptr && !step->is_checked;
        };
    }
    Graph graph = explore(system_.spec, system_.code, translations.states, entry.point, scope);
    if (graph.nodes.empty()) return true;
    translations.tolerated_surprises += surprises_per_node * graph.nodes.size();
    const int32_t spacing = is_checked ? 0 : tuning_.spacing;
    Region region = build_blocks(std::move(graph), domain_->memory, exact_, spacing);
    region.is_checked = is_checked;
    choose_conventions(region, standard_);
    plan_budget(region, spacing);
    if (translations.counters) translations.counters->add(region);
    add_entrances(region, translations.host->translate(region));
    ++translated_regions_;
    return true;
}

void JitEngine::add_entrances(const Region& region, const std::vector<Code>& entrances) {
    // Of two blocks at one point, the earlier leads to the other.
    for (size_t n = entrances.size(); n-- > 0;) {
        if (entrances[n] == nullptr) continue;
        const Block& block = region.blocks[n];
        longest_horizon_ = std::max(longest_horizon_, uint64_t(-block.owed.cycles));
        Step* step = translations_->steps.at(*system_.code.find(block.start.pc), block.start.state);
        if (step == nullptr || (region.is_checked && step->entrance != nullptr)) continue;
        step->is_entry = true;
        step->is_checked = region.is_checked;
        step->entrance = entrances[n];
    }
    const Point entry = region.blocks[0].start;
    if (system_.code.find(entry.pc)->probed) return;
    HostCode& host = *translations_->host;
    region.is_checked ? host.link_checked(entry, entrances[0]) : host.link(entry, entrances[0]);
}

void JitEngine::set_ledger(profile::Ledger* ledger) {
    reference_.set_ledger(ledger);
    standard_ = standard_convention(system_.spec.instructions);
    if (ledger != nullptr) ProfileCounters::pin_frame(standard_);
    drop_translations();
}

void JitEngine::flush_ledger() {
    if (translations_->counters) translations_->counters->flush();
}

inline bool JitEngine::drop_stale_translations() {
    const bool is_stale = system_.code.take_stale_translations() || translations_->steps.is_full();
    if (!is_stale && (is_in_domain() || choose_domain())) return false;
    drop_translations();
    return true;
}

void JitEngine::drop_translations() {
    if (translations_) flush_ledger();
    translations_.reset();
    translations_ = std::make_unique<Translations>(*this);
    system_.code.forget_translations();
    longest_horizon_ = 0;
    choose_domain();
}

inline bool JitEngine::is_in_domain() const {
    return system_.protection.domain() == domain_number_ && domain_->watch_version == system_.memory.watch_version();
}

bool JitEngine::choose_domain() {
    const Memory& memory = system_.memory;
    const Rights* rights = system_.protection.rights();
    if (translations_->domains.size() > max_domains) return false;
    domain_number_ = system_.protection.domain();
    domain_ = &translations_->domains[domain_number_];
    translations_->states.set_domain(domain_number_);

    PlainMemory& plain = domain_->memory;
    if (std::exchange(domain_->watch_version, memory.watch_version()) != memory.watch_version()) {
        if (!plain.assumed_writable.within(memory.watched()).ranges().empty()) return false;
        plain.called_out = {};
        for (const Bus::Slot& slot : system_.bus.slots())
            if (slot.device->is_self_contained()) plain.called_out.insert(slot.range);
        for (const Memory::Loan& loan : memory.loans()) plain.called_out.insert(loan.range);
        plain.called_out = plain.called_out.without(memory.ram());
        plain.readable = rights == nullptr ? memory.ram() : memory.ram().within(rights->readable);
        plain.writable = rights == nullptr ? memory.unwatched_ram() : memory.unwatched_ram().within(rights->writable);
    }
    if (translations_->host) translations_->host->set_plain_memory(plain);
    return true;
}

} // namespace pzsim::jit
