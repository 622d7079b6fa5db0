// The scheduler's instructions, for the four ways to guard the zone in section 5 of the paper, which lists none.
// The machine's setting zone.guard decides what follows from them.
#pragma once

#include <pzsim/zone_state.hpp>

namespace pzsim::zone {

template <pz_service Service>
struct TellGuard {
    void operator()(Builder& b, const Operands& op) const {
        b.trap_if(b.service(Service, b.read(op.a)).equals(0), PZ_TRAP_ILLEGAL_INSTRUCTION, b.u32(op.word));
    }
};

// clang-format off
inline constexpr auto task_instructions = records({
    {"zone_task", "task ra runs from now on; not in user mode", format::r_source,
     {"0000110 00000 aaaaa 101 00000 0001011", "0101 0110 0000 aaaa 0100 0000"}, PZ_TIMING_SYSTEM,
     TellGuard<PZ_SERVICE_SET_TASK>{}},
    {"zone_owner", "an exclusive zone passes to task ra, erased; not in user mode", format::r_source,
     {"0000111 00000 aaaaa 101 00000 0001011", "0101 0110 0000 aaaa 0101 0000"}, PZ_TIMING_SYSTEM,
     TellGuard<PZ_SERVICE_SET_OWNER>{}},
});
// clang-format on

} // namespace pzsim::zone
