#include "engine/jit/translations.hpp"

#include "engine/jit/block_builder.hpp"
#include "engine/jit/budget.hpp"
#include "engine/jit/conventions.hpp"

namespace pzsim::jit {
namespace {

constexpr size_t max_domains = 256;
constexpr unsigned patience_of_profiles = 3;
static_assert(patience_of_profiles * Tuning{}.hot_visits >= 2 * profile::Ledger::reported_turns);
constexpr uint32_t tolerated_check_failures = 200;
// So many cost about as much as translating did.
constexpr size_t surprises_per_node = 4;

} // namespace

Translations::Translations(System& system, ReferenceEngine& reference, Tuning tuning,
                           std::unordered_set<Address>& exact)
    : system_(system), ledger_(reference.ledger()), tuning_(tuning),
      standard_(standard_convention(system.spec.instructions)), steps_(system.spec.pipeline, system.code, states_),
      exact_(exact), stepper(system, reference, steps_, states_,
                             uint16_t(tuning.hot_visits * (ledger_ != nullptr ? patience_of_profiles : 1))) {
    system.code.forget_translations();
    choose_domain();
    if (ledger_ == nullptr) return;
    counters.emplace(*reference.ledger());
    ProfileCounters::pin_frame(standard_);
}

bool Translations::choose_domain() {
    if (domains_.size() > max_domains) return false;
    domain_number_ = system_.protection.domain();
    domain_ = &domains_[domain_number_];
    states_.set_domain(domain_number_);

    PlainMemory& plain = domain_->memory;
    if (!knows_memory()) {
        if (!plain.assumed_writable.within(system_.memory.watched()).ranges().empty()) return false;
        domain_->watch_version = system_.memory.watch_version();
        survey(plain);
    }
    if (host_) host_->set_plain_memory(plain);
    return true;
}

void Translations::survey(PlainMemory& plain) const {
    const Memory& memory = system_.memory;
    const Rights* rights = system_.protection.rights();
    plain.readable = rights == nullptr ? memory.ram() : memory.ram().within(rights->readable);
    plain.writable = rights == nullptr ? memory.unwatched_ram() : memory.unwatched_ram().within(rights->writable);

    AddressSet others;
    for (const Bus::Slot& slot : system_.bus.slots())
        if (slot.device->is_self_contained()) others.insert(slot.range);
    for (const Memory::Loan& loan : memory.loans()) others.insert(loan.range);
    plain.called_out = others.without(memory.ram());
}

bool Translations::add(Step& entry, bool is_checked) {
    if (entry.kind == Step::Reference || !can_translate(*entry.instruction, ledger_)) return true;
    if (!bring_up_to_date()) return false;
    if (!host_) {
        host_ = std::make_unique<HostCode>(system_, standard_);
        host_->set_plain_memory(domain_->memory);
    }
    if (host_->is_full(tuning_.cache_bytes) || (counters && counters->is_full())) return false;

    Scope scope{ledger_};
    if (is_checked) {
        scope.has_fast_code = [&](Point point) {
            const Step* step = steps_.find(point);
            return step != nullptr && step->entrance != nullptr && !step->is_checked;
        };
    }
    Graph graph = explore(system_.spec, system_.code, states_, entry.point, scope);
    if (graph.nodes.empty()) return true;
    tolerated_surprises_ += surprises_per_node * graph.nodes.size();
    const int32_t spacing = is_checked ? 0 : tuning_.spacing;
    Region region = build_blocks(std::move(graph), domain_->memory, exact_, spacing);
    region.is_checked = is_checked;
    choose_conventions(region, standard_);
    plan_budget(region, spacing);
    if (counters) counters->add(region);
    add_entrances(region, host_->translate(region));
    ++region_count_;
    return true;
}

void Translations::add_entrances(const Region& region, const std::vector<Code>& entrances) {
    // Of two blocks at one point, the earlier leads to the other.
    for (size_t n = entrances.size(); n-- > 0;) {
        if (entrances[n] == nullptr) continue;
        const Block& block = region.blocks[n];
        longest_horizon_ = std::max(longest_horizon_, uint64_t(-block.owed.cycles));
        Step* step = steps_.at(*system_.code.find(block.start.pc), block.start.state);
        if (step == nullptr || (region.is_checked && step->entrance != nullptr)) continue;
        step->is_entry = true;
        step->is_checked = region.is_checked;
        step->entrance = entrances[n];
    }
    const Point entry = region.blocks[0].start;
    if (system_.code.find(entry.pc)->probed) return;
    region.is_checked ? host_->link_checked(entry, entrances[0]) : host_->link(entry, entrances[0]);
}

bool Translations::tolerates(const Departure& departure) {
    if (departure.reason == Departure::Surprise) return --tolerated_surprises_ > 0;
    if (departure.reason != Departure::WideCheck ||
        ++wide_check_failures_[departure.checked] < tolerated_check_failures)
        return true;
    exact_.insert(departure.checked);
    return false;
}

} // namespace pzsim::jit
