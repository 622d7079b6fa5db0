// Turns regions into host code and runs it. All that is particular to the host lies behind this class, in x86/.
#pragma once

#include "engine/jit/profile_state.hpp"
#include "engine/jit/range_checker.hpp"

namespace pzsim {
struct Hart;
}

namespace pzsim::jit {

using Code = const uint8_t*;

// A way into translated code.
struct Entrance {
    Code code = nullptr;
    uint32_t horizon = 0; // with a smaller budget, it would leave at once
};

// A way out of translated code.
struct Departure {
    enum Reason : uint8_t {
        Jump,         // an instruction has passed control to `point`
        IndirectJump, // the same, and HostCode::add_target() would have kept it within translated code
        Reference,    // the reference engine must take the next step
        Surprise,     // the same, on a path that a later translation may follow
        WideCheck     // the same, perhaps needlessly: a range check failed that covers more than its instruction
    };
    Reason reason;
    Point point;
    Address checked = 0; // of a WideCheck: the instruction that it was made for
};

class HostCode {
public:
    // One more region still fits the arena.
    static constexpr size_t most_cache_bytes = size_t{64} << 20;

    static bool is_supported();

    HostCode(Memory& memory, Hart& hart, Convention standard);
    ~HostCode();

    // If so, replace this object with a new one.
    bool is_full(size_t cache_bytes) const;
    // Gives an entrance for each block. The first has code, and so may those that test the budget.
    std::vector<Entrance> translate(const Region& region);
    // From now on, direct jumps to the point go to the code.
    void link(Point point, Code code);
    // And so do indirect jumps, until another target takes its place.
    void add_target(Point point, Code code);
    void set_plain_memory(const PlainMemory& memory);
    ProfileState& profile_state();

    // Runs for at most `budget` cycles. It adds them to the hart's counts. The result holds until the next call of any
    // function.
    const Departure& run(Code code, int32_t budget);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace pzsim::jit
