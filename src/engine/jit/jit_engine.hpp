// Runs hot code as host code, and leaves the rest to the reference engine: cold code, traps, devices, host calls, and
// the last cycles before an event or a stop.
#pragma once

#include "engine/jit/host_code.hpp"
#include "engine/jit/state_table.hpp"
#include "engine/reference/reference_engine.hpp"

namespace pzsim::jit {

class JitEngine final : public ExecutionEngine {
public:
    explicit JitEngine(System& system);

    void run(uint64_t limit) override;

private:
    struct Entry {
        StateId state;
        uint32_t visits = 0;
        Code code = nullptr;
    };
    // All that is dropped at once when any of it is out of date.
    struct Translations {
        StateTable states;
        std::unordered_map<Address, std::vector<Entry>> entries;
        std::unordered_map<Address, uint32_t> wide_check_failures;
        size_t tolerated_surprises = 100;
        PlainMemory memory;
        std::unique_ptr<HostCode> host; // made for the first region
    };

    void run_translated(uint64_t limit);
    // The code for the hart as it stands, or null while that is cold.
    Code find_code();
    Code translate(Point point, const CachedInstruction& first);
    void apply(const Departure& departure);
    void drop_stale_translations();
    void drop_translations();
    void read_plain_memory();

    System& system_;
    Hart& hart_;
    ReferenceEngine reference_;
    Convention standard_;
    std::unique_ptr<Translations> translations_;
    uint64_t watch_version_ = 0;
    std::unordered_set<Address> exact_; // instructions whose range checks are not shared
};

} // namespace pzsim::jit
