// The contexts that code has run in: a function, with the chain of call sites that led to it.
//
// Recursion is folded, so the tree stays small. A call of a function that is already in the chain goes to a *repeat* of
// it, beside the other repeats under the last function that was new. So each context still has in its chain exactly the
// functions that were on the stack, and a function's total is the sum of the subtrees in which it is new.
#pragma once

#include "engine/profile/function_map.hpp"
#include "pipeline/stall.hpp"

#include <numeric>
#include <unordered_map>

namespace pzsim::profile {

// Of each Stall and each Event, and then of the instructions that retired.
using Counts = std::array<uint64_t, counter_count + 1>;
constexpr size_t retired = counter_count;

inline void add(Counts& sum, const Counts& more, uint64_t times = 1) {
    for (size_t n = 0; n < sum.size(); ++n) sum[n] += times * more[n];
}

inline uint64_t cycles_of(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.begin() + stall_count, counts[retired]);
}

using ContextId = uint32_t;
using ArcId = uint32_t;

class CallTree {
public:
    // It has no function. Its children are where the program, a task or a trap handler began.
    static constexpr ContextId root = 0;

    enum class Way : uint8_t {
        Call,
        TailCall,
        Stray // a jump into the middle of another function, as to and from the cold part of one
    };
    struct Context {
        ContextId parent; // always an earlier one
        FunctionId function;
        Way way = Way::Call;
        bool is_repeat = false;
        Counts self{};

        bool operator==(const Context&) const = default;
    };
    struct Arc {
        ContextId from, to;
        Address site;
        enum Kind : uint8_t { First, Recursive, Back } kind; // only a First arc leads to a subtree of its own
        uint64_t count = 0;

        bool operator==(const Arc&) const = default;
    };

    ArcId arc(ContextId from, Address site, FunctionId function, Way way);
    // The nearest context of the function in the chain that ends in `from`, or the root.
    ContextId find_in_chain(ContextId from, FunctionId function) const;
    // If so, further functions were put under the root, and their callers' totals are too low.
    bool is_full() const { return contexts.size() >= max_contexts; }

    std::vector<Context> contexts{{root, UINT32_MAX}};
    std::vector<Arc> arcs;

private:
    static constexpr size_t max_contexts = 1 << 19;

    struct Key {
        ContextId from;
        Address site;
        FunctionId function;

        bool operator==(const Key&) const = default;
    };
    struct Hash {
        size_t operator()(const Key& key) const {
            return (uint64_t{key.from} << 32 | key.site) * 0x9e37'79b9'7f4a'7c15 + key.function;
        }
    };

    Arc make_arc(const Key& key, Way way);
    ContextId add_context(const Context& context);

    std::unordered_map<Key, ArcId, Hash> arc_ids_;
    std::unordered_map<Key, ContextId, Hash> repeats_;
};

} // namespace pzsim::profile
