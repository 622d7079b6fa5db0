// The tick timer. It does not count: it keeps TTMR and TTCR as last written, and works out the rest from the clock.
#pragma once

#include "registers.hpp"

namespace pzsim::or1k {

struct TickTimer {
    U32 mode;      // TTMR
    U32 count;     // TTCR
    U64 raises_at; // the cycle from which TTMR[IP] will be set, or UINT64_MAX

    Bit is_pending() const { return mode >> 28 & 1; }
};

TickTimer read_tick_timer(const Builder& b);
void write_tick_timer(const Builder& b, U32 mode, U32 count);

} // namespace pzsim::or1k
