// Explores the code from an entry, stepping the pipeline model along every path that has run so far.
// This is the only place where the JIT meets timing, and it has no rule of its own.
#pragma once

#include "engine/jit/state_table.hpp"
#include "engine/profile/ledger.hpp"

namespace pzsim::jit {

struct Edge {
    bool exists = false;
    Exit::Kind kind = Exit::Direct; // if it leaves the region
    uint32_t count = 0;             // how often the reference engine went this way
    int node = none;                // or it leaves the region, at `point`
    Point point{};
    Cost cost{};
    Tally tally{};
};

// A cycle in which translated code has something to do: it executes an instruction, writes the model's tables, or
// tests a question. The cycles between nodes belong to the edges, so paths that differ only in how long they waited
// meet again. A question comes before its cycle has any effect, and `jump` stands for yes.
struct Node {
    const CachedInstruction* instruction; // null unless it executes
    Point point;
    ir::Program timing; // see RecordedCycle
    Edge onward{}, jump{};
    int loop = none;
    bool may_be_entered = true;      // not after an answer in its cycle, or within a call
    Address expected_target = 0;     // of a return; `jump` then stands for any other
    bool ends_computed_jump = false; // it is the delay slot of one

    Edge& edge(bool jumps) { return jumps ? jump : onward; }
    // The likelier first.
    std::array<const Edge*, 2> edges() const {
        return !onward.exists || (jump.exists && jump.count > onward.count) ? std::array{&jump, &onward}
                                                                            : std::array{&onward, &jump};
    }
};

struct Graph {
    Point entry;
    Edge start; // to node 0
    std::vector<Node> nodes;
};

struct Scope {
    // With a ledger, each edge has a tally, and one that may lead into another function leaves the region.
    const profile::Ledger* ledger = nullptr;
    // Only for a checked copy, which ends at calls and wherever this holds.
    std::function<bool(Point)> has_fast_code{};
};

inline bool can_translate(const CachedInstruction& instruction, const profile::Ledger* ledger) {
    return !instruction.needs_reference && !(instruction.hands_over && ledger != nullptr);
}

// The instruction at the entry has been decoded, and can be translated.
Graph explore(const MachineSpec& spec, CodeCache& code, StateTable& states, Point entry, const Scope& scope);

} // namespace pzsim::jit
