#include "engine/jit/conventions.hpp"

#include <map>

namespace pzsim::jit {
namespace {

// The host's other registers are for values within a block.
constexpr size_t standard_pins = 9;
constexpr size_t loop_pins = 11;

struct Use {
    uint64_t reads = 0;
    uint64_t writes = 0;

    // A value that goes round the loop through memory is slowest of all.
    uint64_t worth() const { return 2 * reads + writes + 2 * std::min(reads, writes); }
};
using Uses = std::map<Slot, Use>;

std::vector<Uses> count_uses(const Region& region) {
    std::vector<Uses> uses(region.loops.size());
    for (const Block& block : region.blocks) {
        if (block.loop == none) continue;
        const uint64_t weight = uint64_t{1} << 2 * std::min(region.loops[block.loop].depth, 12U);
        for (const MicroOp& op : block.ops) {
            if (op.opcode == Opcode::Read) uses[block.loop][Slot::of(op)].reads += weight;
            if (op.opcode == Opcode::Write) uses[block.loop][Slot::of(op)].writes += weight;
        }
    }
    for (size_t loop = uses.size(); loop-- > 0;) {
        if (region.loops[loop].parent == none) continue;
        for (const auto& [slot, use] : uses[loop]) {
            Use& outer = uses[region.loops[loop].parent][slot];
            outer = {outer.reads + use.reads, outer.writes + use.writes};
        }
    }
    return uses;
}

Convention adapt(Convention convention, Uses& uses) {
    std::vector<Slot> wanted;
    for (const auto& [slot, use] : uses)
        if (convention.find(slot) == nullptr) wanted.push_back(slot);
    std::ranges::stable_sort(wanted, std::greater{}, [&](Slot slot) { return uses[slot].worth(); });

    for (const Slot slot : wanted) {
        const Use use = uses[slot];
        if (convention.pins.size() < loop_pins) {
            convention.pins.push_back({slot, uint8_t(convention.pins.size()), use.writes > 0});
            continue;
        }
        // Of equals, the last goes: the standard convention lists the busiest first.
        Pin& weakest = *std::min_element(convention.pins.rbegin(), convention.pins.rend(),
                                         [&](Pin a, Pin b) { return uses[a.slot].worth() < uses[b.slot].worth(); });
        if (use.reads > 0 && use.worth() > uses[weakest.slot].worth()) weakest = {slot, weakest.host, use.writes > 0};
    }
    return convention;
}

} // namespace

Convention standard_convention(const ir::InstructionSet& instructions) {
    Convention convention;
    for (const uint16_t index : instructions.core().busiest_registers) {
        if (convention.pins.size() == standard_pins) break;
        const Slot slot{uint16_t(instructions.registers()[index].offset), 32};
        convention.pins.push_back({slot, uint8_t(convention.pins.size()), true});
    }
    return convention;
}

void choose_conventions(Region& region, const Convention& standard) {
    std::vector<Uses> uses = count_uses(region);
    const auto convention_in = [&](int loop) { return loop == none ? &standard : &region.loops[loop].convention; };
    for (size_t n = 0; n < region.loops.size(); ++n)
        region.loops[n].convention = adapt(*convention_in(region.loops[n].parent), uses[n]);
    for (Block& block : region.blocks) block.convention = convention_in(block.loop);
}

} // namespace pzsim::jit
