// A region is what the JIT translates at once: the code that is reached from one entry without a return, or a call
// of more than a small leaf.
// It is a graph of blocks, each a run of micro-ops with one entry and several exits.
#pragma once

#include "engine/jit/tally.hpp"
#include "ir/micro_op.hpp"
#include "machine/address_range.hpp"
#include "pipeline/stall.hpp"

#include <pzsim/pzsim.hpp>

#include <algorithm>
#include <functional>

namespace pzsim::jit {

using ir::MicroOp;
using ir::Opcode;
using ir::ValueId;

// A PipelineState, by its number in the StateTable.
using StateId = uint32_t;
constexpr int none = -1;

// Cycles, and the stalls and events in them. It may be negative where it stands for a refund.
struct Cost {
    static constexpr size_t lanes = (counter_count + 3) / 4 * 4; // whole vectors

    int32_t cycles = 0;
    std::array<int32_t, lanes> counts{};

    bool is_zero() const { return cycles == 0 && counts == Cost{}.counts; }
    Cost& add(const Cost& other) { return *this = *this + other; }
    friend Cost operator+(const Cost& left, const Cost& right) { return joined(left, right, std::plus{}); }
    friend Cost operator-(const Cost& left, const Cost& right) { return joined(left, right, std::minus{}); }

private:
    static Cost joined(const Cost& left, const Cost& right, auto join) {
        Cost result{join(left.cycles, right.cycles)};
#pragma GCC unroll 32
        for (size_t n = 0; n < lanes; ++n) result.counts[n] = join(left.counts[n], right.counts[n]);
        return result;
    }
};

struct Point {
    Address pc;
    StateId state;

    bool operator==(const Point&) const = default;
};

struct Exit {
    enum Kind : uint8_t {
        Internal, // to `block`
        Direct,   // to `point`, outside the region
        Indirect, // to a computed address, in the state of `point`
        Handover, // these two are like those, but always lead to the engine
        IndirectHandover,
        Budget,  // to the checked copy of the code at `point`
        BackOut, // to a lower tier, which runs the instruction at `point`
        Surprise // the same, on a path that a later translation may follow
    };
    Kind kind;
    Point point;
    Cost cost; // from the start of the block
    int block = none;
    bool is_rare = true;
    Tally tally{}; // from the start of the block
};

// Shows that all accesses from one address value are to plain RAM, or backs out.
struct RangeCheck {
    uint32_t offset; // of the lowest accessed byte from that value
    uint32_t span;   // from there to past the highest
    // Where the lowest byte is expected, and where it is next likeliest. Elsewhere, a slower check follows.
    AddressRange expected, second;
    bool has_store;
    bool is_wider_than_needed; // it may fail although each access is fine
    size_t exit;
    Address first_access; // the instruction's address
};

// A register, or a 64-bit part of one, in the state block.
struct Slot {
    uint16_t offset;
    uint8_t bits;

    static Slot of(const MicroOp& op) { return {uint16_t(op.immediate), op.bits}; }
    bool operator==(const Slot&) const = default;
    bool operator<(const Slot& other) const { return std::pair{offset, bits} < std::pair{other.offset, other.bits}; }
};

struct Pin {
    Slot slot;
    uint8_t host;  // counts the host registers that the allocator has
    bool is_dirty; // the state block may be out of date
};

// The slots that are in host registers when a block is entered.
struct Convention {
    std::vector<Pin> pins;

    const Pin* find(Slot slot) const {
        const auto found = std::ranges::find(pins, slot, &Pin::slot);
        return found == pins.end() ? nullptr : &*found;
    }
};

// In a block, JumpIf takes exits[immediate], and has a second input only if that is indirect. The last op is such a
// jump that is always taken. CheckRange stands for checks[immediate]. A slot is Read at most once, for its value at
// the start of the block.
struct Block {
    Point start;
    ir::Program ops{};
    std::vector<Exit> exits{};
    std::vector<RangeCheck> checks{};
    int loop = none;            // the innermost
    bool may_be_entered = true; // from `start` alone
    const Convention* convention = nullptr;

    bool checks_budget = false; // on every way in
    Cost owed{};                // spent by the start of the block, but not yet on the counters
};

struct Loop {
    int parent = none; // always an earlier one
    unsigned depth = 1;
    Convention convention{};
};

// An exit to the same or an earlier block closes a loop. The first block is entered from outside alone.
struct Region {
    std::vector<Block> blocks;
    std::vector<Loop> loops;
    bool is_checked = false; // a copy of other regions' code that tests the budget before each instruction
};

} // namespace pzsim::jit
