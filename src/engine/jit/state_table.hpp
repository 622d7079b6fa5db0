// Numbers the pipeline states that translated code refers to.
#pragma once

#include "engine/jit/region.hpp"
#include "pipeline/pipeline.hpp"

#include <unordered_map>

namespace pzsim::jit {

class StateTable {
public:
    StateId id_of(const PipelineState& state) {
        const auto [entry, is_new] = ids_.try_emplace(state, StateId(states_.size()));
        if (is_new) states_.push_back(&entry->first);
        return entry->second;
    }
    const PipelineState& operator[](StateId id) const { return *states_[id]; }

private:
    struct Hash {
        size_t operator()(const PipelineState& state) const { return std::hash<std::string_view>{}(state.bytes()); }
    };

    std::unordered_map<PipelineState, StateId, Hash> ids_;
    std::vector<const PipelineState*> states_;
};

} // namespace pzsim::jit
