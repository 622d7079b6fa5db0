// Watches a few turns of each loop in the pipeline, since the hottest is known only at the end. It does so while the
// loop is still cold and the reference engine runs it: after its first turn, and again when caches have warmed up.
#pragma once

#include "machine/system.hpp"

#include <pzsim/profile.hpp>

namespace pzsim {

class LoopSampler {
public:
    LoopSampler(Machine& machine, System& system) : machine_(machine), system_(system) {}

    Stop run(uint64_t cycles);
    // The hart has just jumped back.
    void note_turn();
    void fill(Profile::Loop& loop);

private:
    struct Sample {
        uint64_t first_cycle = 0;
        std::vector<Passage> passages{};
        std::vector<size_t> turns{}; // the passages with which each began
    };
    struct Loop {
        uint64_t turns = 0, next_sample_at = 1;
        Sample best{};
    };

    void take(const Passage& passage);
    void close_samples(bool all);

    Machine& machine_;
    System& system_;
    PipelineObserver observer_{machine_, [this](const Passage& passage) { take(passage); }};
    std::unordered_map<Address, Loop> loops_; // by their first instruction
    std::map<Address, Sample> open_;
    bool is_running_ = false;
    bool is_observing_ = false;
    bool has_ended_slice_ = false;
};

} // namespace pzsim
