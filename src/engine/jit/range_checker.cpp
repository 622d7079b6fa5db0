#include "engine/jit/range_checker.hpp"

#include "ir/simplify.hpp"

namespace pzsim::jit {
namespace {

// A wider group would too often reach past the end of a small memory.
constexpr int64_t widest_index = 8192;
constexpr int64_t widest_group = 16384;

AddressRange range_around(const AddressSet& set, Address address) {
    const AddressRange* found = set.first_ending_after(address);
    return found != nullptr && found->begin <= address ? *found : AddressRange{};
}

AddressRange largest_other(const AddressSet& set, AddressRange range) {
    AddressRange largest;
    for (const AddressRange& other : set.ranges())
        if (other != range && other.size() > largest.size()) largest = other;
    return largest;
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

bool RangeChecker::add_terms(Sum& sum, ValueId value, uint64_t shift, unsigned depth) const {
    const MicroOp& op = block_.ops[value];
    const bool is_small = optimiser_.limit(value) <= widest_index;
    if (op.opcode == Opcode::Constant) {
        sum.offset += int64_t{int32_t(op.immediate)} << shift;
        return true;
    }
    if (op.opcode == Opcode::Add && op.bits == 32 && depth > 0 && (is_small || !sum.root)) {
        const Sum before = sum;
        if (add_terms(sum, op.input[0], shift, depth - 1) && add_terms(sum, op.input[1], shift, depth - 1)) return true;
        sum = before;
    }
    const auto count = op.opcode == Opcode::ShiftLeft ? ir::constant_value(block_.ops, op.input[1]) : std::nullopt;
    if (is_small && count && *count <= 3 - shift) return add_terms(sum, op.input[0], shift + *count, depth);
    std::optional<ValueId>& term = is_small ? sum.index : sum.root;
    if (term) return false;
    term = value;
    if (is_small) sum.shift = shift;
    return true;
}

bool RangeChecker::fold_address(MicroOp& access, const Distance& base) {
    Sum sum;
    if (is_exact_ || !add_terms(sum, access.input[0], 0, 3) || sum.root != base.root) return false;
    if (sum.root ? std::abs(sum.offset) > widest_index : !sum.index || uint32_t(sum.offset) > uint32_t(base.most))
        return false;
    if (!sum.root) {
        // Neighbouring tables share a pointer.
        const auto address = uint32_t(sum.offset);
        sum.offset = address % wrap_margin;
        sum.root = optimiser_.constant(address - address % wrap_margin);
    }
    access.immediate = uint32_t(access.offset() + sum.offset);
    access.input[0] = *sum.root;
    if (!sum.index) return true;
    const ValueId table = optimiser_.add({Opcode::Locate, 64, 0, 1, {*sum.root}});
    access.input[0] = optimiser_.add({Opcode::Index, 64, 0, 2, {table, *sum.index}, sum.shift});
    return true;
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

void RangeChecker::begin() {
    groups_.clear();
    early_checks_.clear();
    first_open_group_ = 0;
    is_exact_ = false;
}

void RangeChecker::begin_instruction(const ir::DecodedInstruction& instruction, bool is_exact) {
    pc_ = instruction.pc;
    if (is_exact || is_exact_) first_open_group_ = groups_.size();
    first_group_of_instruction_ = groups_.size();
    is_exact_ = is_exact;
    program_ = instruction.program;
    has_stored_ = false;
}

ValueId RangeChecker::add_access(MicroOp access, Address likely, const std::function<size_t()>& back_out) {
    const bool is_store = access.opcode == Opcode::Store;
    Distance base = distance_of(access.input[0], 8);
    if (!base.root && std::ranges::count(program_, Opcode::Store, &MicroOp::opcode) <= 1 && is_plain(base, access)) {
        fold_address(access, base);
        return optimiser_.add(access);
    }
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
        block_.checks.push_back({0, 0, {}, {}, false, is_early, is_early ? block_.exits.size() - 1 : back_out(), pc_});
        const ValueId check = optimiser_.add({Opcode::CheckRange, 32, 0, 1, {*base.root}, index});
        if (is_early) early_checks_.push_back(check);
    }
    Group& group = groups_[index];
    group.least = std::min(group.least, least);
    group.end = std::max(group.end, end);
    const bool uses_root = fold_address(access, base);
    group.least_base = std::min(group.least_base, uses_root ? std::min<int64_t>(0, base.least) : base.least);
    group.most_base = std::max(group.most_base, uses_root ? std::max<int64_t>(0, base.most) : base.most);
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

std::span<const ValueId> RangeChecker::finish() {
    for (size_t n = 0; n < groups_.size(); ++n) {
        const Group& group = groups_[n];
        RangeCheck& check = block_.checks[n];
        check.offset = uint32_t(group.least);
        check.span = uint32_t(group.end - group.least);
        const auto lowest_bytes_in = [&](AddressRange window) {
            if (check.has_store) memory_.assumed_writable.insert(window);
            // The host adds an address value and its offset in 64 bits, so the value must not have wrapped around.
            const int64_t begin = std::max(int64_t(window.begin), group.least - group.least_base);
            const int64_t end = std::min(int64_t(window.end) - check.span + 1,
                                         int64_t(address_space_bytes) + group.least - group.most_base);
            return begin < end ? AddressRange{uint64_t(begin), uint64_t(end)} : AddressRange{};
        };
        const AddressRange window = check.has_store ? group.window : range_around(memory_.readable, group.likely);
        check.expected = lowest_bytes_in(window);
        // A routine may work on a scratchpad in one call, and on main memory in the next. Next to code there may be
        // more, so a store expects only a whole memory.
        const AddressRange other = largest_other(memory_.readable, range_around(memory_.readable, group.likely));
        if (!check.has_store || memory_.writable.contains(other)) check.second = lowest_bytes_in(other);
    }
    return early_checks_;
}

} // namespace pzsim::jit
