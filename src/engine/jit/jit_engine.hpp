// Runs hot code as host code, and on the Stepper where that can't. Cold code, traps and interrupts are left to the
// reference engine.
#pragma once

#include "engine/jit/profile_counters.hpp"
#include "engine/jit/stepper.hpp"

namespace pzsim::jit {

// None of these changes a result.
struct Tuning {
    size_t cache_bytes = HostCode::most_cache_bytes; // once the host code takes so much, all of it is dropped
    uint16_t hot_visits = 16; // translating an instruction takes about as long as interpreting it so often
    int32_t spacing = 256;    // the cycles between two tests of the budget
};

class JitEngine final : public ExecutionEngine {
public:
    explicit JitEngine(System& system, Tuning tuning = {});

    void run(uint64_t limit) override { run(limit, limit); }
    void run_quantum(uint64_t goal) override;
    void forget_past() override { reference_.forget_past(); }
    void set_ledger(profile::Ledger* ledger) override;
    profile::Ledger* ledger() const override { return reference_.ledger(); }
    void flush_ledger() override;
    uint64_t translated_regions() const { return translated_regions_; }
    uint64_t translated_executions() const { return translated_executions_; }

private:
    // What belongs to one set of rights to memory.
    struct Domain {
        PlainMemory memory;
        uint64_t watch_version = never;
    };
    // All that is dropped at once when any of it is out of date.
    struct Translations {
        explicit Translations(JitEngine& engine);

        StateTable states;
        Steps steps;
        Stepper stepper;
        std::unordered_map<uint64_t, Domain> domains;
        std::unordered_map<Address, uint32_t> wide_check_failures;
        size_t tolerated_surprises = 100;
        std::unique_ptr<HostCode> host; // made for the first region
        std::optional<ProfileCounters> counters;
    };

    // These enter translated code only before `goal`, and leave it by `limit`.
    void run(uint64_t goal, uint64_t limit);
    // Returns false if the code is cold.
    bool run_hot(uint64_t goal, uint64_t limit);
    // These two give the step to go on from, or null for the reference engine, and whether it is an entry that is due.
    std::pair<Step*, bool> run_translated(Step& entry, uint64_t goal, uint64_t limit);
    std::pair<Step*, bool> arrive(const Departure& departure, Step* next, uint64_t goal, uint64_t limit);
    void take_over(Point point);
    std::pair<Step*, bool> go_on_checked(Step& step);
    // Whether such departures have become so common that all should be translated afresh.
    bool calls_for_new_code(const Departure& departure);
    // The hart stands at the entry. Returns false if all steps have been dropped.
    bool translate(Step& entry, bool is_checked);
    void add_entrances(const Region& region, const std::vector<Code>& entrances);
    // Returns whether there were any.
    bool drop_stale_translations();
    void drop_translations();
    // Follows the present rights and the watched memory. Returns false if all must be dropped for that.
    bool choose_domain();
    bool is_in_domain() const;

    System& system_;
    Hart& hart_;
    ReferenceEngine reference_;
    Convention standard_;
    Tuning tuning_;
    std::unique_ptr<Translations> translations_;
    Domain* domain_ = nullptr;
    uint64_t domain_number_ = 0;
    uint64_t translated_regions_ = 0;
    uint64_t translated_executions_ = 0;
    bool has_jumped_ = false;           // to where the hart stands, or come from where translated code ends
    uint64_t longest_horizon_ = 0;      // the most cycles between two budget tests
    std::unordered_set<Address> exact_; // instructions whose range checks are not shared
};

} // namespace pzsim::jit
