// Numbers the pipeline states that translated code refers to. Each domain of memory protection has numbers of its own,
// so code that was translated under one set of rights is never entered under another.
#pragma once

#include "engine/jit/region.hpp"
#include "pipeline/pipeline.hpp"

#include <cstring>
#include <unordered_map>

namespace pzsim::jit {

class StateTable {
public:
    StateId id_of(const PipelineState& state) { return id_of(state, last_); }
    StateId id_of(const PipelineState& state, StateId likely) {
        if (is(likely, state)) return likely;
        if (likely != last_ && is(last_, state)) return last_;
        const auto [entry, is_new] = ids_->try_emplace(state, StateId(states_.size()));
        if (is_new) states_.push_back({&entry->first, ids_});
        return last_ = entry->second;
    }
    // Whether that is its number in the present domain.
    bool is(StateId id, const PipelineState& state) const {
        return id < states_.size() && states_[id].ids == ids_ && are_equal(*states_[id].state, state);
    }
    const PipelineState& operator[](StateId id) const { return *states_[id].state; }
    // GCC would make an assignment a string instruction, which is slow to start.
    void copy(StateId id, PipelineState& target) const { std::memmove(&target, states_[id].state, sizeof target); }
    void set_domain(uint64_t domain) { ids_ = &domains_[domain]; }
    size_t bytes() const { return states_.size() * sizeof(PipelineState); }

private:
    // Most of a state is latches and jobs, which are blank while they are not in use.
    static bool are_equal(const PipelineState& a, const PipelineState& b) {
        if (a.active != 0 || a.job_count != 0) return a == b;
        constexpr size_t head = offsetof(PipelineState, latches);
        constexpr size_t tail = offsetof(PipelineState, fetch);
        return have_equal_words<0, head>(a, b) && have_equal_words<tail, sizeof a>(a, b);
    }
    static uint64_t word_at(const PipelineState& state, size_t offset) {
        uint64_t word = 0;
        std::memcpy(&word, state.bytes().data() + offset, sizeof word);
        return word;
    }
    template <size_t Begin, size_t End>
    static bool have_equal_words(const PipelineState& a, const PipelineState& b) {
        static_assert((End - Begin) % sizeof(uint64_t) == 0);
        uint64_t difference = 0;
#pragma GCC unroll 16
        for (size_t at = Begin; at < End; at += sizeof difference) difference |= word_at(a, at) ^ word_at(b, at);
        return difference == 0;
    }

    template <size_t Begin, size_t End>
    static uint64_t mixed(const PipelineState& state, size_t offset) {
        uint64_t sum = 0;
#pragma GCC unroll 16
        for (size_t at = Begin; at < End; at += sizeof sum)
            sum += word_at(state, offset + at) * (0x9e37'79b9'7f4a'7c15 * (at + 1));
        return sum;
    }

    // Several times as quick as std::hash.
    struct Hash {
        size_t operator()(const PipelineState& state) const {
            uint64_t sum = mixed<0, offsetof(PipelineState, latches)>(state, 0) +
                           mixed<offsetof(PipelineState, fetch), sizeof state>(state, 0);
            for (size_t n = 0; state.active >> n != 0; ++n)
                sum = 31 * sum + mixed<0, sizeof(Latch)>(state, offsetof(PipelineState, latches) + n * sizeof(Latch));
            for (size_t n = 0; n < state.job_count; ++n)
                sum = 31 * sum + mixed<0, sizeof(Job)>(state, offsetof(PipelineState, jobs) + n * sizeof(Job));
            return sum;
        }
    };
    using Ids = std::unordered_map<PipelineState, StateId, Hash>;
    struct Known {
        const PipelineState* state;
        const Ids* ids;
    };

    std::unordered_map<uint64_t, Ids> domains_;
    Ids* ids_ = &domains_[0];
    std::vector<Known> states_;
    StateId last_ = 0;
};

} // namespace pzsim::jit
