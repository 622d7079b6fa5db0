// All that the pipeline remembers from one cycle to the next, apart from its tables.
//
// The JIT keeps a version of the code for each state, so whatever can no longer matter is set back to its default.
#pragma once

#include "ir/register_map.hpp"
#include "pipeline/config.hpp"
#include "pipeline/stall.hpp"

#include <algorithm>
#include <utility>

namespace pzsim {

// A stage after the execute stage.
struct Latch {
    enum class Request : uint8_t {
        None,
        Post,  // goes on once the bus has room
        Await, // goes on once the bus has answered
        Refill // is fetched again, and executes once the bus has answered
    };

    ir::RegisterSet pending;                       // results that can't be forwarded yet
    std::array<uint16_t, max_back_stages> waits{}; // further cycles in each of these stages
    uint16_t bus_cycles = 0;
    Request request = Request::None;
    Stall use_cause = Stall::None;
    Stall wait_cause = Stall::None;
    uint8_t result_stage = 0;
    uint8_t redirect_stage = 0; // 0 if it won't turn fetch
    uint8_t redirect_delay = 0;
    uint8_t store_slot = 0; // in Table::StoreAddresses
    uint8_t store_bytes = 0;
    bool is_access = false;
    bool holds_decode = false;
    bool is_dropped = false; // when it turns fetch
    bool ends_here = false;  // so it makes room even while a later stage is held
    std::array<uint8_t, 2> unused{};
};

// Work under way in a functional unit.
struct Job {
    ir::RegisterSet pending;
    uint32_t wait = 0;
    Stall unit = Stall::None;
    std::array<uint8_t, 3> unused{};
};

// A guess that an instruction jumps: the stage at whose end fetch turns to its target.
using Guess = uint8_t;
constexpr Guess no_guess = no_stage;

struct FetchQueueState {
    uint16_t turn_in = 0; // cycles until it starts afresh at the target; 0 if it won't
    uint8_t words = 0;
    uint8_t in_flight = 0; // the cycles since memory took a request; 0 if it has none
    uint8_t unwanted = 0;  // requests from before the turn
    bool is_requesting = false;
    bool is_fresh = false; // nothing was taken from it since it turned
    bool has_delivered = false;
    uint8_t refusals = 0; // bit n is set if the execute stage takes nothing n cycles after the last one
    uint8_t unused = 0;
};

struct CachedFetchState {
    uint32_t decode_pc = 0; // of what is in the decode stage, or is the next to get there
    uint32_t execute_pc = 0;
    uint32_t known_line = 0;                 // the last byte of a line that is in the cache, or 0
    std::array<Stall, max_stages> latches{}; // None for an instruction, else the cause of the bubble
    uint32_t blocked = 0;                    // cycles without a fetch
    Stall blocked_cause = Stall::None;
    Guess decode_guess = no_guess;
    Guess execute_guess = no_guess;
    bool is_resuming = false; // decode_pc is that of the next instruction to execute, whatever that is
    bool is_looked_up = false;
    bool is_stopped = false;
    bool must_clear = false;
    uint8_t unused = 0;
};

// The next instruction lies in a delay slot, unless `jump` is None.
struct DelaySlot {
    enum class Jump : uint8_t { None, NotTaken, Branch, Fixed, Computed };

    uint32_t target = 0; // of a Branch or a Fixed jump
    Jump jump = Jump::None;
    uint8_t bubbles = 0; // that follow the slot
    std::array<uint8_t, 2> unused{};

    bool is_open() const { return jump != Jump::None; }
    bool is_taken() const { return jump > Jump::NotTaken; }
};

struct PipelineState {
    uint16_t bubbles = 0;           // cycles in which the execute stage takes nothing
    uint16_t execute_wait = 0;      // further cycles of the instruction that has started there
    uint16_t refill_wait = 0;       // cycles until the data cache takes accesses again
    Stall cause = Stall::None;      // of the bubbles, or of the wait
    Stall wrong_path = Stall::None; // why a later stage is about to turn fetch
    Guess guess = no_guess;         // about the instruction that has just executed
    bool has_started = false;       // the instruction in the execute stage has its operands
    bool has_turned = false;        // it has turned fetch already
    bool is_replaying = false;      // it has been through the data cache before
    uint8_t occupied = 0;           // a bit for each latch, if any instruction waits for them to drain
    uint8_t active = 0;             // a bit for each latch that is not the default one
    uint8_t job_count = 0;
    uint8_t transfer_count = 0;
    std::array<uint32_t, max_write_buffer> transfers{}; // the cycles until each ends, oldest first

    std::array<Latch, max_back_stages> latches{};
    std::array<Job, 4> jobs{}; // oldest first
    CachedFetchState fetch;
    FetchQueueState queue;
    std::array<uint8_t, 2> unused{};
    DelaySlot slot;
    // Only for a profile, and not read by the model: the instruction that may yet cause stalls, or 0.
    uint32_t last_executed = 0;

    std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
    bool operator==(const PipelineState& other) const { return bytes() == other.bytes(); }
};

static_assert(std::has_unique_object_representations_v<PipelineState>, "states are compared and hashed as bytes");

} // namespace pzsim
