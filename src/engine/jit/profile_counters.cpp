#include "engine/jit/profile_counters.hpp"

#include <bit>

namespace pzsim::jit {
namespace {

using profile::CallStack;
using profile::ContextId;
using profile::Crossing;

// Translated code starts with this much of the call stack, and may make this many frames.
constexpr size_t lent_frames = 8;
constexpr size_t max_frames = 1 << 14;
constexpr size_t most_deferred_charges = 64;
constexpr size_t most_pins = 11;

// An exit needs no counter if it is the only way into a block: that block's exits stand for it too.
void defer_charges(std::vector<Block>& blocks) {
    std::vector<unsigned> ways_in(blocks.size());
    for (const Block& block : blocks)
        for (const Exit& exit : block.exits)
            if (exit.kind == Exit::Internal) ++ways_in[exit.block];
    for (Block& block : blocks) {
        for (Exit& exit : block.exits) {
            if (exit.kind != Exit::Internal || ways_in[exit.block] > 1 || blocks[exit.block].checks_budget ||
                exit.tally.charges.size() > most_deferred_charges)
                continue;
            for (Exit& later : blocks[exit.block].exits) later.tally = exit.tally + later.tally;
            exit.tally = {};
        }
    }
}

uint32_t link_cells(Exit::Kind exit, Crossing::Kind crossing) {
    if (crossing != Crossing::Call && crossing != Crossing::Direct && crossing != Crossing::Computed) return 0;
    return exit == Exit::Indirect ? 1U << ProfileLink::bucket_bits : 1;
}

} // namespace

ProfileCounters::ProfileCounters(profile::Ledger& ledger)
    : ledger_(ledger), functions_(ledger.functions.size()), frames_(2 + max_frames) {}

void ProfileCounters::pin_frame(Convention& standard) {
    if (standard.pins.size() == most_pins) standard.pins.pop_back();
    standard.pins.push_back({profile_frame_slot, uint8_t(standard.pins.size()), true});
}

void ProfileCounters::add(Region& region) {
    defer_charges(region.blocks);
    const profile::FunctionId function = ledger_.functions.at(region.blocks.front().start.pc);
    for (Block& block : region.blocks)
        for (Exit& exit : block.exits)
            if (!exit.tally.charges.empty()) add_site(exit, function);
    grow_rows(functions_[function]);
}

void ProfileCounters::add_site(Exit& exit, profile::FunctionId function) {
    Tally& tally = exit.tally;
    tally.number = uint32_t(sites_.size());
    tally.function = ledger_.functions.range(function);
    const MachineSpec& spec = ledger_.system().spec;
    tally.stack_pointer = uint16_t(spec.instructions.registers()[spec.core().stack_pointer].offset);
    // A frame in translated code must lead back into the function of its row.
    if (tally.crossing.kind == Crossing::Call && !ledger_.functions.holds(function, tally.crossing.return_address))
        tally.is_slow = true;
    tally.is_slow |=
        exit.kind == Exit::BackOut || exit.kind == Exit::Surprise || tally.crossing.kind == Crossing::TrapReturn;
    if (!tally.is_slow) {
        Function& owner = functions_[function];
        tally.cell = owner.used_cells;
        owner.used_cells += 1 + link_cells(exit.kind, tally.crossing.kind);
        owner.counted_sites.push_back(tally.number);
    }
    Site& site = sites_.emplace_back(Site{tally, exit.kind == Exit::Indirect});
    for (const Charge& charge : tally.charges) site.sum[charge.counter] += charge.count;
}

void ProfileCounters::grow_rows(Function& function) {
    if (function.used_cells <= function.row_size) return;
    const uint32_t old_size = std::exchange(function.row_size, function.used_cells + function.used_cells / 2);
    for (const ContextId context : function.contexts) {
        Row& row = rows_[context];
        row.cells.resize(function.row_size);
        cell_count_ += function.row_size - old_size;
        for (ProfileLink* link : row.ways_in) link->row = row.cells.data();
    }
}

uint64_t* ProfileCounters::row(ContextId context) {
    if (context >= rows_.size()) rows_.resize(ledger_.tree.contexts.size());
    std::vector<uint64_t>& cells = rows_[context].cells;
    if (cells.empty()) {
        Function& function = functions_[ledger_.tree.contexts[context].function];
        function.contexts.push_back(context);
        cells.resize(function.row_size);
        cell_count_ += cells.size();
        cells[0] = context;
    }
    return cells.data();
}

Departure ProfileCounters::run(HostCode& host, Code code, int32_t budget) {
    ledger_.settle();
    CallStack::Task& task = ledger_.stack.task;
    std::vector<CallStack::Frame>& stack = task.frames;
    const auto can_lend = [&](const CallStack::Frame& frame) {
        return ledger_.functions.holds(ledger_.tree.contexts[frame.caller].function, frame.return_address);
    };
    size_t kept = stack.size();
    while (kept > 0 && stack.size() - kept < lent_frames && can_lend(stack[kept - 1])) --kept;

    ProfileFrame* const first = &frames_[1];
    ProfileFrame* top = first;
    for (const CallStack::Frame& frame : std::span{stack}.subspan(kept)) {
        top->row = row(frame.caller);
        *++top = {frame.return_address, frame.stack_pointer, nullptr};
    }
    top->row = row(task.context);
    stack.resize(kept);
    ProfileState& state = host.profile_state();
    state = {first + std::min(max_frames, CallStack::max_depth - kept), 0, 0};
    const Memory& memory = ledger_.system().memory;
    memory.write_state(profile_frame_slot.offset, 64, std::bit_cast<uintptr_t>(top));

    Departure departure = host.run(code, budget);
    top = std::bit_cast<ProfileFrame*>(uintptr_t(memory.read_state(profile_frame_slot.offset, 64)));
    for (const ProfileFrame* caller = first; caller != top; ++caller)
        stack.push_back({caller[1].return_address, caller[1].stack_pointer, ContextId(caller->row[0])});
    task.context = ContextId(top->row[0]);
    uncounted_site_ = state.uncounted;
    if (sites_[uncounted_site_].is_indirect) departure.point.pc = state.target;
    return departure;
}

void ProfileCounters::arrive() {
    if (const uint32_t site = uncounted_site_; site != 0) {
        const ContextId from = ledger_.stack.task.context;
        const CallStack::Place place = ledger_.place();
        count(site, from, 1);
        const std::optional<profile::ArcId> arc = ledger_.stack.cross(sites_[site].tally.crossing, place);
        if (arc && !sites_[site].tally.is_slow) add_link(site, from, *arc, place.pc);
    }
    ledger_.skip();
}

void ProfileCounters::add_link(uint32_t site, ContextId from, profile::ArcId arc, Address target) {
    const ContextId to = ledger_.tree.arcs[arc].to;
    uint64_t& cell =
        row(from)[sites_[site].tally.cell + 1 + (sites_[site].is_indirect ? ProfileLink::bucket(target) : 0)];
    const auto* const first = std::bit_cast<const ProfileLink*>(uintptr_t(cell));
    for (const ProfileLink* known = first; known != nullptr; known = known->next)
        if (known->target == target) return;
    ProfileLink& link = links_.emplace_back(KnownLink{{row(to), 0, first, target}, site, from, arc}).link;
    rows_[to].ways_in.push_back(&link);
    cell = std::bit_cast<uintptr_t>(&link);
}

void ProfileCounters::count(uint32_t site, ContextId context, uint64_t hits) {
    if (hits == 0) return;
    sites_[site].hits += hits;
    profile::add(ledger_.tree.contexts[context].self, sites_[site].sum, hits);
}

void ProfileCounters::flush() {
    for (KnownLink& known : links_) {
        ledger_.tree.arcs[known.arc].count += known.link.hits;
        count(known.site, known.from, std::exchange(known.link.hits, 0));
    }
    for (const Function& function : functions_)
        for (const ContextId context : function.contexts)
            for (const uint32_t site : function.counted_sites)
                count(site, context, std::exchange(rows_[context].cells[sites_[site].tally.cell], 0));
    for (Site& site : sites_) {
        if (site.hits == 0) continue;
        for (const Charge& charge : site.tally.charges)
            ledger_.instructions[charge.pc][charge.counter] += site.hits * charge.count;
        site.hits = 0;
    }
}

} // namespace pzsim::jit
