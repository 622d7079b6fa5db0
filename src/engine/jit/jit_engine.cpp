#include "engine/jit/jit_engine.hpp"

#include "engine/jit/block_builder.hpp"
#include "engine/jit/budget.hpp"
#include "engine/jit/conventions.hpp"

namespace pzsim::jit {
namespace {

// Translating an instruction takes about as long as interpreting it this often, in all.
constexpr uint32_t warm_executions = 8;
constexpr uint32_t hot_visits = 64;
constexpr size_t max_entries_at_an_address = 16;
constexpr size_t max_domains = 256;
constexpr uint32_t tolerated_check_failures = 200;
// Once surprises have cost about as much as translating did, all is translated afresh from what they taught.
constexpr size_t surprises_per_node = 4;
constexpr uint64_t largest_budget = 1 << 30; // the stall counts have 32 bits

} // namespace

JitEngine::JitEngine(System& system, size_t cache_bytes)
    : system_(system), hart_(system.hart), reference_(system), standard_(standard_convention(system.spec.instructions)),
      cache_bytes_(cache_bytes) {
    drop_translations();
}

void JitEngine::run(uint64_t limit) {
    const profile::Ledger::Run run{ledger()};
    // The reference engine goes first, so that a run which resumes in the middle of a block makes no entry there.
    while (!system_.end && hart_.cycles < limit) {
        reference_.run_to_jump(limit);
        if (may_run_translated()) run_translated(limit, limit);
    }
}

// With a budget of one horizon more, translated code passes the goal before a test fails. The next quantum enters it
// again just there, so the reference engine runs nothing.
void JitEngine::run_quantum(uint64_t goal) {
    const profile::Ledger::Run run{ledger()};
    const uint64_t limit = goal + std::min({longest_horizon_, Machine::max_overshoot, never - goal});
    for (bool resumes = hart_.cycles == quantum_left_at_; !system_.end && hart_.cycles < goal; resumes = false) {
        if (!resumes) reference_.run_to_jump(goal);
        if (hart_.cycles >= goal || !may_run_translated()) continue;
        run_translated(goal, limit, resumes);
        quantum_left_at_ = hart_.cycles >= goal ? hart_.cycles : never;
    }
}

void JitEngine::set_ledger(profile::Ledger* ledger) {
    reference_.set_ledger(ledger);
    drop_translations();
}

void JitEngine::flush_ledger() {
    if (translations_->counters) translations_->counters->flush();
}

void JitEngine::run_translated(uint64_t goal, uint64_t limit, bool resumes) {
    limit = std::min(limit, system_.next_event);
    goal = std::min(goal, limit);
    for (bool came_indirectly = false; hart_.cycles < goal && !system_.end;) {
        drop_stale_translations();
        const Code code = std::exchange(resumes, false) ? find_code_to_resume() : find_code();
        if (code == nullptr) return;
        Translations& translations = *translations_;
        if (came_indirectly && !system_.code.at(hart_.pc).probed)
            translations.host->add_target({hart_.pc, translations.states.id_of(hart_.pipeline)}, code);

        const auto budget = int32_t(std::min(limit - hart_.cycles, largest_budget));
        const Departure departure = translations.counters ? translations.counters->run(*translations.host, code, budget)
                                                          : translations.host->run(code, budget);
        apply(departure);
        if (translations.counters) translations.counters->arrive();
        if (departure.reason == Departure::WideCheck &&
            ++translations.wide_check_failures[departure.checked] == tolerated_check_failures) {
            exact_.insert(departure.checked);
            drop_translations();
        }
        if (departure.reason == Departure::Surprise && --translations.tolerated_surprises == 0) drop_translations();
        came_indirectly = departure.reason == Departure::IndirectJump;
        if (!came_indirectly && departure.reason != Departure::Jump) return;
        if (system_.on_probe && system_.code.at(hart_.pc).probed) system_.on_probe();
    }
}

void JitEngine::apply(const Departure& departure) {
    hart_.pc = departure.point.pc;
    // GCC would make an assignment a string instruction, which is slow to start.
    std::memmove(&hart_.pipeline, &translations_->states[departure.point.state], sizeof hart_.pipeline);
    translations_->left_at = departure.point;
    int32_t retired = departure.cost.cycles;
#pragma GCC unroll 32
    for (size_t n = 0; n < counter_count; ++n) {
        const int32_t count = departure.cost.counts[n];
        hart_.counts[n] += uint64_t(count);
        if (n < stall_count) retired -= count;
    }
    hart_.cycles += uint64_t(departure.cost.cycles);
    hart_.instructions += uint64_t(retired);
}

Code JitEngine::find_code() {
    const CachedInstruction& first = system_.code.at(hart_.pc);
    if (first.needs_reference || first.executions < warm_executions) return nullptr;
    if (translations_->host && translations_->host->is_full(cache_bytes_)) drop_translations();
    if (translations_->counters && translations_->counters->is_full()) drop_translations();

    StateTable& states = translations_->states;
    std::vector<Entry>& entries = domain_->entries[hart_.pc];
    auto entry = std::ranges::find_if(entries, [&](const Entry& e) { return states[e.state] == hart_.pipeline; });
    if (entry == entries.end()) {
        if (entries.size() == max_entries_at_an_address) return nullptr;
        entry = entries.insert(entry, {states.id_of(hart_.pipeline)});
    }
    if (entry->code == nullptr && ++entry->visits >= hot_visits)
        entry->code = translate({hart_.pc, entry->state}, first);
    return entry->code;
}

Code JitEngine::find_code_to_resume() {
    Translations& translations = *translations_;
    const std::optional<Point> point = translations.left_at;
    if (!point || point->pc != hart_.pc || translations.states[point->state] != hart_.pipeline) return find_code();
    KnownCode& known = translations.resumptions[(point->pc / 2 ^ point->state) % translations.resumptions.size()];
    if (known.code != nullptr && known.point.pc == point->pc && known.point.state == point->state) return known.code;
    const Code code = find_code();
    if (translations_->left_at) known = {*point, code}; // unless that has dropped the translations
    return code;
}

Code JitEngine::translate(Point point, const CachedInstruction& first) {
    Translations& translations = *translations_;
    if (!translations.host) {
        translations.host = std::make_unique<HostCode>(system_.memory, standard_);
        translations.host->set_plain_memory(domain_->memory);
    }
    Graph graph = explore(system_.spec, system_.code, translations.states, point, ledger());
    if (graph.nodes.empty()) return nullptr;
    translations.tolerated_surprises += surprises_per_node * graph.nodes.size();
    Region region = build_blocks(std::move(graph), domain_->memory, exact_);
    choose_conventions(region, standard_);
    plan_budget(region);
    if (translations.counters) translations.counters->add(region);
    for (const Block& block : region.blocks)
        if (block.checks_budget) longest_horizon_ = std::max(longest_horizon_, uint64_t(-block.owed.cycles));
    const Code code = translations.host->translate(region);
    ++translated_regions_;
    // Every way to a probe leads through this engine.
    if (!first.probed) translations.host->link(point, code);
    return code;
}

void JitEngine::drop_stale_translations() {
    if (system_.code.take_stale_translations() || translations_->domains.size() > max_domains) drop_translations();
    choose_domain();
}

void JitEngine::drop_translations() {
    if (translations_) flush_ledger();
    translations_.reset();
    translations_ = std::make_unique<Translations>();
    if (ledger() != nullptr) translations_->counters.emplace(*ledger());
    system_.code.forget_translations();
    domain_ = nullptr;
    choose_domain();
}

void JitEngine::choose_domain() {
    const Memory& memory = system_.memory;
    const Rights* rights = system_.protection.rights();
    const uint64_t number = rights == nullptr ? 0 : rights->domain;
    if (domain_ != nullptr && number == domain_number_ && domain_->watch_version == memory.watch_version()) return;
    domain_number_ = number;
    domain_ = &translations_->domains[number];
    translations_->states.set_domain(number);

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
