// Follows control from function to function, and knows the present context. That is always one of the function which
// holds the pc, whatever the guest does.
//
// Each task and each trap handler has a stack of its own, so a handler's time is not that of the code it interrupted.
#pragma once

#include "engine/profile/call_tree.hpp"

#include <deque>
#include <optional>

namespace pzsim::profile {

// How an instruction may pass control to another function.
struct Crossing {
    enum Kind : uint8_t {
        None,
        Call,
        Direct,   // to a known address in another function
        Computed, // a switch, a tail call, or a return through another register than the usual one
        Return,
        TrapReturn
    };
    Kind kind = None;
    Address site = 0;
    Address return_address = 0; // of a Call
};

class CallStack {
public:
    // A deeper call counts as a tail call.
    static constexpr size_t max_depth = 1 << 20;

    struct Frame {
        Address return_address;
        uint32_t stack_pointer;
        ContextId caller;

        bool operator==(const Frame&) const = default;
    };
    struct Task {
        ContextId context = CallTree::root;
        std::vector<Frame> frames{};
        bool is_handler = false;

        bool operator==(const Task&) const = default;
    };
    // Where a task stands.
    struct Place {
        Address pc;
        uint32_t stack_pointer;

        bool operator==(const Place&) const = default;
    };

    CallStack(const FunctionMap& functions, CallTree& tree, Address start);

    FunctionId function() const { return tree_.contexts[task.context].function; }
    // Returns the arc that was taken, if this context takes it whenever the site leads to that target.
    std::optional<ArcId> cross(const Crossing& crossing, Place target);
    void enter_trap(Place from, Address handler);
    // The host has moved the pc.
    void move(Place from, Place to);

    Task task;

private:
    struct Suspended {
        Place place;
        Task task;
    };

    ArcId take_arc(Address site, Address target, CallTree::Way way);
    ArcId go_on_in(Address site, Address target);
    void return_to(size_t frame, Address site, Address target);
    void return_from_trap(Address site, Place target);
    // For a jump that is not the expected return: longjmp, or a switch of tasks.
    void find_way_to(Address site, Place target);
    std::optional<size_t> frame_to_unwind_to(Place target) const;
    // The latest task that stopped with this stack pointer, at most `reach` bytes before the pc.
    std::optional<Task> take_suspended(Place place, uint32_t reach);
    void suspend(Place place);
    void suspend_at_return();
    void begin_task(Address pc, bool is_handler = false);

    const FunctionMap& functions_;
    CallTree& tree_;
    std::deque<Suspended> suspended_; // the latest first
};

} // namespace pzsim::profile
