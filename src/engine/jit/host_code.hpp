// Turns regions into host code and runs it. All that is particular to the host lies behind this class, in x86/.
#pragma once

#include "engine/jit/profile_state.hpp"
#include "engine/jit/range_checker.hpp"

namespace pzsim {
class System;
}

namespace pzsim::jit {

using Code = const uint8_t*;
struct Step;

// A way out of translated code.
struct Departure {
    enum Reason : uint8_t {
        Jump,             // an instruction has passed control to `point`
        IndirectJump,     // the same, and HostCode::add_target() would have kept it within translated code
        Handover,         // an instruction that hands over has passed control to `point`
        IndirectHandover, // becomes that in run()
        Budget,           // a test has failed, and HostCode::link_checked() would have let it go on
        Reference,        // a lower tier must take the next step
        Surprise,         // the same, on a path that a later translation may follow
        WideCheck         // the same, perhaps needlessly: a range check failed that covers more than its instruction
    };
    Reason reason;
    Point point;
    Address checked = 0;  // of a WideCheck: the instruction that it was made for
    Step* step = nullptr; // at `point`, once the engine has looked it up
};

class HostCode {
public:
    // One more region still fits the arena.
    static constexpr size_t most_cache_bytes = size_t{64} << 20;

    static bool is_supported();

    HostCode(System& system, Convention standard);
    ~HostCode();

    // If so, replace this object with a new one.
    bool is_full(size_t cache_bytes) const;
    // Gives an entrance for the first block, and for most that test the budget; else null.
    std::vector<Code> translate(const Region& region);
    // From now on, direct jumps to the point go to the code.
    void link(Point point, Code code);
    // And so do indirect jumps, until another target takes its place.
    void add_target(Point point, Code code);
    // And so do failed tests of the budget there.
    void link_checked(Point point, Code code);
    void set_plain_memory(const PlainMemory& memory);
    ProfileState& profile_state();

    // Runs for at most `budget` cycles. It adds them to the hart's counts. The result holds until the next call of any
    // function.
    Departure& run(Code code, int32_t budget);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace pzsim::jit
