// Runs hot code as host code, and leaves the rest to the reference engine: cold code, traps, devices, host calls, and
// the last cycles before an event or a stop.
#pragma once

#include "engine/jit/host_code.hpp"
#include "engine/jit/profile_counters.hpp"
#include "engine/jit/state_table.hpp"
#include "engine/reference/reference_engine.hpp"

namespace pzsim::jit {

class JitEngine final : public ExecutionEngine {
public:
    // Once the host code takes `cache_bytes`, all of it is dropped.
    explicit JitEngine(System& system, size_t cache_bytes = HostCode::most_cache_bytes);

    void run(uint64_t limit) override;
    void run_quantum(uint64_t goal) override;
    void forget_past() override {
        reference_.forget_past();
        quantum_left_at_ = never;
    }
    void set_ledger(profile::Ledger* ledger) override;
    profile::Ledger* ledger() const override { return reference_.ledger(); }
    void flush_ledger() override;
    uint64_t translated_regions() const { return translated_regions_; }

private:
    struct Entry {
        StateId state;
        uint32_t visits = 0;
        Code code = nullptr;
    };
    // What belongs to one set of rights to memory.
    struct Domain {
        std::unordered_map<Address, std::vector<Entry>> entries;
        PlainMemory memory;
        uint64_t watch_version = never;
    };
    struct KnownCode {
        Point point{};
        Code code = nullptr;
    };
    // All that is dropped at once when any of it is out of date.
    struct Translations {
        StateTable states;
        std::unordered_map<uint64_t, Domain> domains;
        std::unordered_map<Address, uint32_t> wide_check_failures;
        size_t tolerated_surprises = 100;
        std::unique_ptr<HostCode> host; // made for the first region
        std::optional<ProfileCounters> counters;
        std::optional<Point> left_at;             // by translated code, last time
        std::array<KnownCode, 256> resumptions{}; // by a hash of the point
    };

    bool may_run_translated() const { return !system_.end && !hart_.idle && !system_.is_traced(); }
    // Enters translated code only before `goal`, and leaves it by `limit`.
    void run_translated(uint64_t goal, uint64_t limit, bool resumes = false);
    // The code for the hart as it stands, or null while that is cold.
    Code find_code();
    // The same, but quicker if the hart still stands where translated code left it.
    Code find_code_to_resume();
    Code translate(Point point, const CachedInstruction& first);
    void apply(const Departure& departure);
    void drop_stale_translations();
    void drop_translations();
    // Follows the present rights and the watched memory.
    void choose_domain();

    System& system_;
    Hart& hart_;
    ReferenceEngine reference_;
    Convention standard_;
    std::unique_ptr<Translations> translations_;
    Domain* domain_ = nullptr;
    uint64_t domain_number_ = 0;
    size_t cache_bytes_;
    uint64_t translated_regions_ = 0;
    uint64_t longest_horizon_ = 0;      // the most cycles between two budget tests
    uint64_t quantum_left_at_ = never;  // the cycle at which a quantum last ended in translated code
    std::unordered_set<Address> exact_; // instructions whose range checks are not shared
};

} // namespace pzsim::jit
