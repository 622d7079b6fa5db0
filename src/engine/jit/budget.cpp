#include "engine/jit/budget.hpp"

namespace pzsim::jit {
namespace {

void place_checks(std::vector<Block>& blocks, int32_t spacing) {
    blocks[0].checks_budget = true;
    for (size_t n = 0; n < blocks.size(); ++n)
        for (const Exit& exit : blocks[n].exits)
            if (exit.kind == Exit::Internal && size_t(exit.block) <= n) blocks[exit.block].checks_budget = true;

    std::vector<int32_t> since_check(blocks.size());
    for (size_t n = 0; n < blocks.size(); ++n) {
        blocks[n].checks_budget |= since_check[n] >= spacing;
        const int32_t before = blocks[n].checks_budget ? 0 : since_check[n];
        for (const Exit& exit : blocks[n].exits)
            if (exit.kind == Exit::Internal)
                since_check[exit.block] = std::max(since_check[exit.block], before + exit.cost.cycles);
    }
}

// The most cycles from the start of each block to the next test.
std::vector<int32_t> horizons(const std::vector<Block>& blocks) {
    std::vector<int32_t> horizon(blocks.size());
    for (size_t n = blocks.size(); n-- > 0;) {
        for (const Exit& exit : blocks[n].exits) {
            const bool goes_on = exit.kind == Exit::Internal && !blocks[exit.block].checks_budget;
            horizon[n] = std::max(horizon[n], exit.cost.cycles + (goes_on ? horizon[exit.block] : 0));
        }
    }
    return horizon;
}

} // namespace

void plan_budget(Region& region, int32_t spacing) {
    std::vector<Block>& blocks = region.blocks;
    place_checks(blocks, spacing);
    const std::vector<int32_t> horizon = horizons(blocks);

    std::vector<bool> is_reached(blocks.size());
    for (size_t n = 0; n < blocks.size(); ++n) {
        if (blocks[n].checks_budget) blocks[n].owed.cycles = -horizon[n];
        for (const Exit& exit : blocks[n].exits) {
            if (exit.kind != Exit::Internal || size_t(exit.block) <= n || is_reached[exit.block]) continue;
            is_reached[exit.block] = true;
            blocks[exit.block].owed = blocks[n].owed + exit.cost;
        }
    }
}

} // namespace pzsim::jit
