#include "engine/jit/range_checker.hpp"

#include <utility>

namespace pzsim::jit {
namespace {

// A wider group would too often reach past the end of a small memory.
constexpr int64_t widest_index = 8192;
constexpr int64_t widest_group = 16384;

AddressRange range_around(const AddressSet& set, Address address) {
    const AddressRange* found = set.first_ending_after(address);
    return found != nullptr && found->begin <= address ? *found : AddressRange{};
}

} // namespace

RangeChecker::Distance RangeChecker::distance_of(ValueId value, unsigned depth) const {
    const MicroOp& op = block_.ops[value];
    if (op.opcode == Opcode::Constant) return {std::nullopt, int32_t(op.immediate), int32_t(op.immediate)};
    if (is_exact_) return {value, 0, 0};
    if (op.opcode == Opcode::Add && op.bits == 32 && depth > 0) {
        // Compilers put the constant second, so only the first input is followed far.
        const Distance a = distance_of(op.input[0], depth - 1);
        const Distance b = distance_of(op.input[1], std::min(depth - 1, 2U));
        const Distance sum{a.root ? a.root : b.root, a.least + b.least, a.most + b.most};
        if (!(a.root && b.root) && sum.most - sum.least <= widest_index) return sum;
    }
    if (const uint64_t limit = optimiser_.limit(value); limit <= widest_index) return {std::nullopt, 0, int64_t(limit)};
    return {value, 0, 0};
}

// Whether an access near a constant address needs no check.
bool RangeChecker::is_plain(const Distance& base, const MicroOp& access) {
    const int64_t lowest_base = uint32_t(base.least);
    const int64_t highest_base = lowest_base + base.most - base.least;
    if (highest_base > UINT32_MAX || lowest_base + access.offset() < 0) return false;
    const AddressRange bytes{uint64_t(lowest_base + access.offset()),
                             uint64_t(highest_base + access.offset() + access.bytes)};
    if (access.opcode != Opcode::Store) return memory_.readable.contains(bytes);
    if (!memory_.writable.contains(bytes)) return false;
    memory_.assumed_writable.insert(bytes);
    return true;
}

void RangeChecker::begin_instruction(const ir::DecodedInstruction& instruction, bool is_exact) {
    pc_ = instruction.pc;
    if (is_exact || is_exact_) first_open_group_ = groups_.size();
    first_group_of_instruction_ = groups_.size();
    is_exact_ = is_exact;
    has_several_stores_ = std::ranges::count(instruction.program, Opcode::Store, &MicroOp::opcode) > 1;
    has_stored_ = false;
}

ValueId RangeChecker::add_access(MicroOp access, Address likely, const std::function<size_t()>& back_out) {
    const bool is_store = access.opcode == Opcode::Store;
    Distance base = distance_of(access.input[0], 8);
    if (!base.root && !has_several_stores_ && is_plain(base, access)) return optimiser_.add(access);
    if (!base.root) base.root = optimiser_.constant(0);

    const int64_t least = base.least + access.offset();
    const int64_t end = base.most + access.offset() + access.bytes;
    const AddressRange window = range_around(memory_.writable, likely);
    const auto can_cover = [&](const Group& group) {
        return group.root == *base.root && group.window == window &&
               std::max(group.end, end) - std::min(group.least, least) <= widest_group;
    };
    // There is no backing out after a store, so the check of an instruction's first covers those that follow it.
    const size_t index =
        has_stored_ ? store_group_
                    : size_t(std::find_if(groups_.begin() + ptrdiff_t(first_open_group_), groups_.end(), can_cover) -
                             groups_.begin());
    if (index == groups_.size()) {
        groups_.push_back({*base.root, window, likely, least, end, base.least, base.most});
        const bool is_early = can_check_at_start(*base.root, likely);
        if (is_early) block_.exits.push_back({Exit::BackOut, block_.start, {}});
        block_.checks.push_back({0, 0, {}, false, is_early, is_early ? block_.exits.size() - 1 : back_out(), pc_});
        const ValueId check = optimiser_.add({Opcode::CheckRange, 32, 0, 1, {*base.root}, index});
        if (is_early) early_checks_.push_back(check);
    }
    Group& group = groups_[index];
    group.least = std::min(group.least, least);
    group.end = std::max(group.end, end);
    group.least_base = std::min(group.least_base, base.least);
    group.most_base = std::max(group.most_base, base.most);
    RangeCheck& check = block_.checks[index];
    check.has_store |= is_store;
    check.is_wider_than_needed |= index < first_group_of_instruction_ || base.least != base.most;
    has_stored_ |= is_store;
    store_group_ = index;
    return optimiser_.add(access);
}

// A check in the middle of a block needs every register written so far; one at its start needs none.
bool RangeChecker::can_check_at_start(ValueId root, Address likely) const {
    return !is_exact_ && block_.ops[root].opcode == Opcode::Read &&
           memory_.readable.contains(AddressRange::at(likely, 1)) && std::ranges::all_of(block_.exits, &Exit::is_rare);
}

void RangeChecker::move_checks_to_start() {
    constexpr ValueId unmoved = UINT16_MAX;
    const ir::Program old = std::exchange(block_.ops, {});
    std::vector<ValueId> new_id(old.size(), unmoved);
    const auto append = [&](size_t value) {
        if (new_id[value] != unmoved) return;
        new_id[value] = ValueId(block_.ops.size());
        for (ValueId& input : block_.ops.emplace_back(old[value]).inputs()) input = new_id[input];
    };
    for (const ValueId check : early_checks_) {
        append(old[check].input[0]);
        append(check);
    }
    for (size_t value = 0; value < old.size(); ++value) append(value);
}

void RangeChecker::finish() {
    if (!early_checks_.empty()) move_checks_to_start();
    for (size_t n = 0; n < groups_.size(); ++n) {
        const Group& group = groups_[n];
        RangeCheck& check = block_.checks[n];
        const AddressRange window = check.has_store ? group.window : range_around(memory_.readable, group.likely);
        if (check.has_store) memory_.assumed_writable.insert(window);
        check.offset = uint32_t(group.least);
        check.span = uint32_t(group.end - group.least);
        // The host adds an address value and its offset in 64 bits, so the value must not have wrapped around.
        const int64_t begin = std::max(int64_t(window.begin), group.least - group.least_base);
        const int64_t end = std::min(int64_t(window.end) - check.span + 1,
                                     int64_t(address_space_bytes) + group.least - group.most_base);
        if (begin < end) check.expected = {uint64_t(begin), uint64_t(end)};
    }
}

} // namespace pzsim::jit
