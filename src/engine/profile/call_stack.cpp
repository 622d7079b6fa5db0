#include "engine/profile/call_stack.hpp"

#include <utility>

namespace pzsim::profile {
namespace {

using Way = CallTree::Way;

constexpr size_t max_suspended = 1024;
// A handler may step over the instruction that trapped, and its delay slot.
constexpr uint32_t longest_skip = 8;

} // namespace

CallStack::CallStack(const FunctionMap& functions, CallTree& tree, Address start) : functions_(functions), tree_(tree) {
    begin_task(start);
}

std::optional<ArcId> CallStack::cross(const Crossing& crossing, Place target) {
    std::vector<Frame>& frames = task.frames;
    const bool is_expected = !frames.empty() && frames.back().return_address == target.pc;
    switch (crossing.kind) {
    case Crossing::None: break;
    case Crossing::Call:
        if (frames.size() < max_depth) frames.push_back({crossing.return_address, target.stack_pointer, task.context});
        return take_arc(crossing.site, target.pc, Way::Call);
    case Crossing::Direct: return go_on_in(crossing.site, target.pc);
    case Crossing::Computed:
        if (functions_.holds(function(), target.pc)) break;
        if (functions_.is_entry(target.pc)) return go_on_in(crossing.site, target.pc);
        is_expected ? return_to(frames.size() - 1, crossing.site, target.pc) : find_way_to(crossing.site, target);
        break;
    case Crossing::Return:
        is_expected&& frames.back().stack_pointer == target.stack_pointer
            ? return_to(frames.size() - 1, crossing.site, target.pc)
            : find_way_to(crossing.site, target);
        break;
    case Crossing::TrapReturn: return_from_trap(crossing.site, target);
    }
    return std::nullopt;
}

void CallStack::enter_trap(Place from, Address handler) {
    suspend(from);
    begin_task(handler, true);
}

void CallStack::move(Place from, Place to) {
    std::optional<Task> resumed = take_suspended(to, 0);
    if (!resumed && functions_.holds(function(), to.pc)) return;
    suspend(from);
    if (resumed) task = std::move(*resumed);
    if (!resumed || !functions_.holds(function(), to.pc)) begin_task(to.pc);
}

ArcId CallStack::take_arc(Address site, Address target, Way way) {
    const ArcId id = tree_.arc(task.context, site, functions_.at(target), way);
    ++tree_.arcs[id].count;
    task.context = tree_.arcs[id].to;
    return id;
}

ArcId CallStack::go_on_in(Address site, Address target) {
    return take_arc(site, target, functions_.is_entry(target) ? Way::TailCall : Way::Stray);
}

void CallStack::return_to(size_t frame, Address site, Address target) {
    task.context = task.frames[frame].caller;
    task.frames.resize(frame);
    if (!functions_.holds(function(), target)) go_on_in(site, target);
}

void CallStack::return_from_trap(Address site, Place target) {
    std::optional<Task> resumed = take_suspended(target, longest_skip);
    if (!resumed && task.is_handler) resumed = take_suspended(target, UINT32_MAX);
    if (!resumed && task.is_handler) return begin_task(target.pc);
    if (resumed) task = std::move(*resumed);
    if (!functions_.holds(function(), target.pc)) find_way_to(site, target);
}

void CallStack::find_way_to(Address site, Place target) {
    if (std::optional<Task> resumed = take_suspended(target, 0)) {
        suspend_at_return();
        task = std::move(*resumed);
        if (!functions_.holds(function(), target.pc)) go_on_in(site, target.pc);
    } else if (const std::optional<size_t> frame = frame_to_unwind_to(target)) {
        return_to(*frame, site, target.pc);
    } else if (task.frames.empty() || task.frames.back().stack_pointer == target.stack_pointer) {
        if (!functions_.holds(function(), target.pc)) go_on_in(site, target.pc);
    } else {
        suspend_at_return();
        begin_task(target.pc);
    }
}

std::optional<size_t> CallStack::frame_to_unwind_to(Place target) const {
    const std::vector<Frame>& frames = task.frames;
    if (!frames.empty() && frames.back().return_address == target.pc) return frames.size() - 1;
    const FunctionId wanted = functions_.at(target.pc);
    if (functions_.is_entry(target.pc) || tree_.find_in_chain(task.context, wanted) == CallTree::root)
        return std::nullopt;
    // Of a recursive function's frames, the stack pointer tells which.
    std::optional<size_t> found;
    for (size_t n = frames.size(); n-- > 0 && !(found && frames[n].stack_pointer > target.stack_pointer);) {
        if (tree_.contexts[frames[n].caller].function != wanted) continue;
        found = n;
        if (frames[n].stack_pointer == target.stack_pointer) break;
    }
    return found;
}

std::optional<CallStack::Task> CallStack::take_suspended(Place place, uint32_t reach) {
    const auto found = std::ranges::find_if(suspended_, [&](const Suspended& other) {
        return other.place.stack_pointer == place.stack_pointer && place.pc - other.place.pc <= reach;
    });
    if (found == suspended_.end()) return std::nullopt;
    Task taken = std::move(found->task);
    suspended_.erase(found);
    return taken;
}

void CallStack::suspend(Place place) {
    if (suspended_.size() == max_suspended) suspended_.pop_back();
    suspended_.push_front({place, std::exchange(task, {})});
}

// A task that gives way to another goes on, later, as if the function that did so had returned.
void CallStack::suspend_at_return() {
    if (task.frames.empty()) return;
    const Frame frame = task.frames.back();
    task.frames.pop_back();
    task.context = frame.caller;
    suspend({frame.return_address, frame.stack_pointer});
}

void CallStack::begin_task(Address pc, bool is_handler) {
    task = {.is_handler = is_handler};
    take_arc(0, pc, Way::Call);
}

} // namespace pzsim::profile
