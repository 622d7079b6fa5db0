// Lets the time pass at once that a guest spends in a jump to itself, waiting for an interrupt.
#pragma once

#include "machine/system.hpp"

namespace pzsim {

class SpinSkipper {
public:
    // Called after each turn of the loop. Adds the whole turns that fit before `limit`, as stepping would count them.
    void after_turn(Hart& hart, uint64_t instructions, uint64_t limit) {
        const bool repeats = hart.pc == last_.pc && hart.instructions == last_.instructions + instructions &&
                             hart.pipeline == last_.pipeline;
        steady_turns_ = repeats ? steady_turns_ + 1 : 0;
        if (steady_turns_ >= turns_to_settle && limit > hart.cycles) {
            const uint64_t turns = (limit - hart.cycles) / (hart.cycles - last_.cycles);
            const auto repeat = [&](uint64_t& count, uint64_t before) { count += turns * (count - before); };
            repeat(hart.cycles, last_.cycles);
            repeat(hart.instructions, last_.instructions);
            for (size_t n = 0; n < hart.counts.size(); ++n) repeat(hart.counts[n], last_.counts[n]);
        }
        last_ = hart;
    }

private:
    // By then, caches and predictors have stopped changing too.
    static constexpr uint64_t turns_to_settle = 32;

    Hart last_;
    uint64_t steady_turns_ = 0;
};

} // namespace pzsim
