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

// The cycles around an exact stop are stepped. Where stops are frequent, closer budget tests repay their cost.
constexpr int32_t close_spacing = 24;
constexpr uint64_t stops_to_judge_by = 1000;
constexpr uint64_t cycles_between_frequent_stops = 20'000;

uint64_t domain_of(const Rights* rights) {
    return rights == nullptr ? 0 : rights->domain;
}

} // namespace

JitEngine::Translations::Translations(JitEngine& engine)
    : steps(engine.system_.spec.pipeline, engine.system_.code, states),
      stepper(engine.system_, engine.reference_, steps, states,
              engine.tuning_.hot_visits / (engine.ledger() != nullptr ? 2 : 1)) {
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
    for (bool has_jumped = false; !system_.end && hart_.cycles < goal;) {
        if (hart_.cycles < system_.next_event && !hart_.idle && !system_.on_retirement)
            run_warm(goal, limit, has_jumped);
        if (!system_.end && hart_.cycles < goal) has_jumped = !reference_.step(goal);
    }
}

[[gnu::always_inline]] inline void JitEngine::run_warm(uint64_t goal, uint64_t limit, bool has_jumped) {
    if (translations_->counters && !has_jumped) return;
    drop_stale_translations();
    Stepper& stepper = translations_->stepper;
    Step* step = stepper.find();
    if (step == nullptr) return;
    // The return from an interrupt may go anywhere.
    step->is_entry |= has_jumped && (step->instruction->translations == 0 || translations_->counters);
    bool is_due = step->is_entry && !system_.host.wants_records() && stepper.is_due(*step, limit);
    while (step != nullptr) {
        if (is_due) {
            std::tie(step, is_due) = run_translated(*step, goal, limit);
        } else if (translations_->counters) {
            return; // the stepper keeps no profile
        } else {
            step = stepper.run(*step, goal, limit);
            is_due = true;
        }
    }
}

[[gnu::always_inline]] inline std::pair<Step*, bool> JitEngine::run_translated(Step& entry, uint64_t goal,
                                                                               uint64_t limit) {
    Translations& translations = *translations_;
    if (entry.entrance.code == nullptr || hart_.cycles >= goal ||
        domain_->watch_version != system_.memory.watch_version()) {
        translations.stepper.stand_at(entry);
        if (entry.entrance.code == nullptr) translate(entry);
        return {};
    }
    limit = std::min(limit, system_.next_event);
    const uint64_t instructions = hart_.instructions;
    const auto budget = int32_t(std::min(limit - hart_.cycles, largest_budget));
    Departure counted;
    const Departure& departure =
        translations.counters ? counted = translations.counters->run(*translations.host, entry.entrance.code, budget)
                              : translations.host->run(entry.entrance.code, budget);
    translated_executions_ += hart_.instructions - instructions;
    Step* const next = translations.stepper.move_to(departure.point);
    if (translations.counters) translations.counters->arrive();
    if (departure.reason <= Departure::IndirectJump) return arrive(departure, next, goal, limit);
    if (hart_.cycles >= goal) return {};
    if (!calls_for_new_code(departure, limit)) return {next, false};
    drop_translations();
    return {};
}

std::pair<Step*, bool> JitEngine::arrive(const Departure& departure, Step* next, uint64_t goal, uint64_t limit) {
    const bool is_probed = next != nullptr ? next->instruction->probed : system_.code.at(hart_.pc).probed;
    if (is_probed && system_.on_probe) system_.on_probe();
    if (next == nullptr || system_.end || system_.code.has_stale_translations()) return {};
    next->is_entry = true;
    next->heat += Stepper::full_heat;
    // Every way to a probe leads through this engine.
    if (const Code code = next->entrance.code; code != nullptr && !is_probed) {
        HostCode& host = *translations_->host;
        departure.reason == Departure::Jump ? host.link(departure.point, code) : host.add_target(departure.point, code);
    }
    return {next, hart_.cycles < goal && translations_->stepper.is_due(*next, limit)};
}

bool JitEngine::calls_for_new_code(const Departure& departure, uint64_t limit) {
    Translations& translations = *translations_;
    if (departure.reason == Departure::Surprise) return --translations.tolerated_surprises == 0;
    if (departure.reason == Departure::WideCheck) {
        if (++translations.wide_check_failures[departure.checked] < tolerated_check_failures) return false;
        exact_.insert(departure.checked);
        return true;
    }
    const bool is_near_stop = limit - hart_.cycles < longest_horizon_;
    if (!is_near_stop || tuning_.spacing <= close_spacing || ++stops_ % stops_to_judge_by != 0) return false;
    const uint64_t cycles = hart_.cycles - std::exchange(judged_at_, hart_.cycles);
    if (cycles > stops_to_judge_by * cycles_between_frequent_stops) return false;
    tuning_.spacing = close_spacing;
    return true;
}

void JitEngine::translate(Step& entry) {
    entry.heat = 0;
    if (entry.kind == Step::Reference) return;
    drop_stale_translations();
    Translations& translations = *translations_;
    if (!translations.host) {
        translations.host = std::make_unique<HostCode>(system_.memory, hart_, standard_);
        translations.host->set_plain_memory(domain_->memory);
    }
    if (translations.host->is_full(tuning_.cache_bytes) || (translations.counters && translations.counters->is_full()))
        return drop_translations();
    const Point point{hart_.pc, translations.states.id_of(hart_.pipeline)};
    Graph graph = explore(system_.spec, system_.code, translations.states, point, ledger());
    if (graph.nodes.empty()) return;
    translations.tolerated_surprises += surprises_per_node * graph.nodes.size();
    // The rest of a long run is as hot as its start.
    for (const Point rest : graph.cut_off)
        if (Step* step = translations.steps.find(rest)) translations.stepper.warm_up(*step);
    Region region = build_blocks(std::move(graph), domain_->memory, exact_, tuning_.spacing);
    choose_conventions(region, standard_);
    plan_budget(region, tuning_.spacing);
    if (translations.counters) translations.counters->add(region);
    const std::vector<Entrance> entrances = translations.host->translate(region);
    ++translated_regions_;

    // Of two blocks at one point, the earlier leads to the other.
    for (size_t n = entrances.size(); n-- > 0;) {
        const Point start = region.blocks[n].start;
        Step* step =
            entrances[n].code == nullptr ? nullptr : translations.steps.at(*system_.code.find(start.pc), start.state);
        if (step == nullptr) continue;
        step->is_entry = true;
        step->entrance = entrances[n];
        longest_horizon_ = std::max<uint64_t>(longest_horizon_, entrances[n].horizon);
    }
    if (!system_.code.find(point.pc)->probed) translations.host->link(point, entrances[0].code);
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

inline void JitEngine::drop_stale_translations() {
    if (system_.code.take_stale_translations() || translations_->steps.is_full()) drop_translations();
    if (!is_in_domain()) choose_domain();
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
    return domain_of(system_.protection.rights()) == domain_number_ &&
           domain_->watch_version == system_.memory.watch_version();
}

void JitEngine::choose_domain() {
    const Memory& memory = system_.memory;
    const Rights* rights = system_.protection.rights();
    if (translations_->domains.size() > max_domains) return drop_translations();
    domain_number_ = domain_of(rights);
    domain_ = &translations_->domains[domain_number_];
    translations_->states.set_domain(domain_number_);

    PlainMemory& plain = domain_->memory;
    if (std::exchange(domain_->watch_version, memory.watch_version()) != memory.watch_version()) {
        if (!plain.assumed_writable.within(memory.watched()).ranges().empty()) return drop_translations();
        plain.readable = rights == nullptr ? memory.ram() : memory.ram().within(rights->readable);
        plain.writable =
            (rights == nullptr ? memory.ram() : memory.ram().within(rights->writable)).without(memory.watched());
    }
    if (translations_->host) translations_->host->set_plain_memory(plain);
}

} // namespace pzsim::jit
