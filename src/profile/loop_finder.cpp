#include "profile/loop_finder.hpp"

#include <set>

namespace pzsim::profile {
namespace {

using Flow = InstructionTiming::Flow;
using Instructions = std::map<Address, Counts>;

bool has_fixed_target(const CachedInstruction& instruction) {
    return (instruction.timing.flow == Flow::Branch || instruction.timing.flow == Flow::Jump) &&
           instruction.writes.empty();
}

// Compilers also jump back from a rare block that they have moved to the end. Nothing leads from its target to that.
bool leads_to(Address first, Address last, const Instructions& instructions, const Core& core, CodeCache& code) {
    std::set<Address> reached{first};
    for (auto at = reached.begin(); at != reached.end() && *at < last; ++at) {
        if (!instructions.contains(*at)) continue;
        const CachedInstruction& instruction = code.peek(*at);
        const Flow flow = instruction.timing.flow;
        const bool is_call = !instruction.writes.empty();
        if (flow == Flow::IndirectJump && !is_call && !instruction.reads.contains(core.return_address))
            return true; // a switch
        if (has_fixed_target(instruction) && instruction.timing.target > *at) reached.insert(instruction.timing.target);
        if (flow == Flow::Onward || flow == Flow::Branch || is_call) reached.insert(*at + instruction.length);
    }
    return reached.contains(last);
}

} // namespace

std::optional<FoundLoop> find_hottest_loop(const Instructions& instructions, const FunctionMap& functions,
                                           const Core& core, CodeCache& code) {
    std::map<Address, Address> lasts;
    for (const auto& [pc, counts] : instructions) {
        const CachedInstruction& jump = code.peek(pc);
        const Address first = jump.timing.target;
        if (!has_fixed_target(jump) || first > pc || functions.at(first) != functions.at(pc)) continue;
        if (counts[retired] > 1 && instructions.contains(first) && leads_to(first, pc, instructions, core, code))
            lasts[first] = pc + core.delay_slot_bytes;
    }
    std::vector<FoundLoop> loops;
    loops.reserve(lasts.size());
    for (const auto& [first, last] : lasts) loops.push_back({first, last});
    std::ranges::stable_sort(loops, {}, [](const FoundLoop& loop) { return loop.last - loop.first; });

    Instructions unclaimed = instructions;
    for (FoundLoop& loop : loops) {
        for (auto at = unclaimed.lower_bound(loop.first); at != unclaimed.end() && at->first <= loop.last;) {
            add(loop.self, at->second);
            at = unclaimed.erase(at);
        }
    }
    if (loops.empty()) return std::nullopt;
    return *std::ranges::max_element(loops, {}, [](const FoundLoop& loop) { return cycles_of(loop.self); });
}

} // namespace pzsim::profile
