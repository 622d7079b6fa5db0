// Numbers the pipeline states that translated code refers to. Each domain of memory protection has numbers of its own,
// so code that was translated under one set of rights is never entered under another.
#pragma once

#include "engine/jit/region.hpp"
#include "pipeline/pipeline.hpp"

#include <unordered_map>

namespace pzsim::jit {

class StateTable {
public:
    StateId id_of(const PipelineState& state) {
        const auto [entry, is_new] = ids_[domain_].try_emplace(state, StateId(states_.size()));
        if (is_new) states_.push_back(&entry->first);
        return entry->second;
    }
    const PipelineState& operator[](StateId id) const { return *states_[id]; }
    void set_domain(uint64_t domain) { domain_ = domain; }

private:
    struct Hash {
        size_t operator()(const PipelineState& state) const { return std::hash<std::string_view>{}(state.bytes()); }
    };

    uint64_t domain_ = 0;
    std::unordered_map<uint64_t, std::unordered_map<PipelineState, StateId, Hash>> ids_;
    std::vector<const PipelineState*> states_;
};

} // namespace pzsim::jit
