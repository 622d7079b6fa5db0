// All that the JIT has worked out from the guest's code. It is dropped at once when any of it is out of date.
#pragma once

#include "engine/jit/profile_counters.hpp"
#include "engine/jit/stepper.hpp"

namespace pzsim::jit {

// None of these changes a result.
struct Tuning {
    size_t cache_bytes = HostCode::most_cache_bytes; // once the host code takes so much, all of it is dropped
    uint16_t hot_visits = 16; // with fewer, little is known of the paths; with more, much warm code runs slowly
    int32_t spacing = 256;    // the cycles between two tests of the budget
};

class Translations {
public:
    // `exact` lists the instructions whose range checks are not shared.
    Translations(System& system, ReferenceEngine& reference, Tuning tuning, std::unordered_set<Address>& exact);

    // Each of these three returns false if all must be dropped.
    // Follows the present rights and the watched memory.
    bool bring_up_to_date() {
        if (system_.code.take_stale_translations() || steps_.is_full()) return false;
        return (system_.protection.domain() == domain_number_ && knows_memory()) || choose_domain();
    }
    // Translates the code from there if it can. The hart stands at the entry.
    bool add(Step& entry, bool is_checked);
    // Counts a needless departure. Once they are common, what they have taught repays translating afresh.
    bool tolerates(const Departure& departure);

    bool knows_memory() const { return domain_->watch_version == system_.memory.watch_version(); }
    // There is one once a step has an entrance.
    HostCode& host() { return *host_; }
    uint64_t region_count() const { return region_count_; }
    // The most cycles between two budget tests.
    uint64_t longest_horizon() const { return longest_horizon_; }

private:
    // What belongs to one set of rights to memory.
    struct Domain {
        PlainMemory memory;
        uint64_t watch_version = never;
    };

    bool choose_domain();
    void survey(PlainMemory& plain) const;
    void add_entrances(const Region& region, const std::vector<Code>& entrances);

    System& system_;
    const profile::Ledger* ledger_;
    Tuning tuning_;
    Convention standard_;
    StateTable states_;
    Steps steps_;
    std::unique_ptr<HostCode> host_;
    std::unordered_map<uint64_t, Domain> domains_;
    Domain* domain_ = nullptr;
    uint64_t domain_number_ = 0;
    std::unordered_set<Address>& exact_;
    std::unordered_map<Address, uint32_t> wide_check_failures_;
    size_t tolerated_surprises_ = 100;
    uint64_t region_count_ = 0;
    uint64_t longest_horizon_ = 0;

public:
    Stepper stepper;
    std::optional<ProfileCounters> counters;
};

} // namespace pzsim::jit
