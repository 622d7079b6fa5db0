#include "engine/jit/reordering.hpp"

#include "ir/simplify.hpp"
#include "support/small_array.hpp"

#include <utility>

namespace pzsim::jit {
namespace {

constexpr ValueId nowhere = UINT16_MAX;
constexpr unsigned deepest_hoist = 8;

// Builds a program from the ops of another, each after its inputs.
class Reordering {
public:
    explicit Reordering(const ir::Program& old) : old_(old), new_ids_(old.size(), nowhere) {
        ops_.reserve(old.size() + deepest_hoist);
    }

    bool is_placed(ValueId value) const { return new_ids_[value] != nowhere; }
    ValueId place(ValueId value) {
        if (is_placed(value)) return new_ids_[value];
        MicroOp op = old_[value];
        for (ValueId& input : op.inputs()) input = place(input);
        return replace(value, op);
    }
    // A computation is made afresh, so that it holds no register until its own turn.
    ValueId place_copy(ValueId value) {
        MicroOp op = old_[value];
        if (op.input_count == 0) return place(value);
        for (ValueId& input : op.inputs()) input = place_copy(input);
        return ir::is_computation(op.opcode) ? add(op) : replace(value, op);
    }
    // These two take ops whose inputs are new values.
    ValueId replace(ValueId value, const MicroOp& op) { return new_ids_[value] = add(op); }
    ValueId add(const MicroOp& op) {
        ops_.push_back(op);
        return ValueId(ops_.size() - 1);
    }

    ir::Program finish() {
        for (size_t value = 0; value < old_.size(); ++value) place(ValueId(value));
        return std::move(ops_);
    }

private:
    const ir::Program& old_;
    SmallArray<ValueId> new_ids_;
    ir::Program ops_;
};

struct Users {
    uint16_t count;
    ValueId last;
};

struct UserTable : SmallArray<Users> {
    explicit UserTable(ir::Ops ops) : SmallArray(ops.size()) {
        for (size_t n = 0; n < ops.size(); ++n)
            for (const ValueId input : ops[n].inputs())
                (*this)[input] = {uint16_t((*this)[input].count + 1), ValueId(n)};
    }
};

bool is_known_at_start(const ir::Program& ops, ValueId value, unsigned& ops_left) {
    const MicroOp& op = ops[value];
    if (op.opcode == Opcode::Read || op.opcode == Opcode::Constant) return true;
    if (!ir::is_computation(op.opcode) || ops_left == 0) return false;
    --ops_left;
    return std::ranges::all_of(op.inputs(), [&](ValueId input) { return is_known_at_start(ops, input, ops_left); });
}

class WideArithmetic {
public:
    explicit WideArithmetic(const ir::Program& ops) : ops_(ops), partners_(ops.size(), nowhere) {}

    bool find_partners() {
        bool has_any = false;
        for (size_t n = 0; n < ops_.size(); ++n) {
            const std::optional<ValueId> first = partner_of(n);
            if (first) partners_[*first] = ValueId(n);
            has_any |= first.has_value();
        }
        return has_any;
    }

    ir::Program join() {
        const UserTable users{ops_};
        Reordering order{ops_};
        for (size_t n = 0; n < ops_.size(); ++n) {
            const auto value = ValueId(n);
            if (order.is_placed(value)) continue;
            if (partners_[n] == nowhere) {
                order.place(value);
            } else if (ops_[partners_[n]].opcode == Opcode::MultiplyHigh) {
                order.place(partners_[n]);
                order.place(value);
            } else if (ops_[n].opcode == Opcode::Multiply) {
                order.replace(value, {Opcode::Truncate, 32, 0, 1, {order.place(partners_[n])}});
            } else {
                join_carry(order, value, users[partners_[n]]);
            }
        }
        return order.finish();
    }

private:
    // The sum whose carry an op finds, or the low half of its product.
    std::optional<ValueId> partner_of(size_t position) const {
        constexpr size_t farthest = 64;
        const MicroOp& op = ops_[position];
        if (op.opcode == Opcode::LessUnsigned) {
            const MicroOp& sum = ops_[op.input[0]];
            if (sum.opcode == Opcode::Add && sum.bits == op.bits && std::ranges::count(sum.inputs(), op.input[1]) > 0)
                return op.input[0];
        }
        const bool has_high_half =
            op.opcode == Opcode::MultiplyHigh || (op.opcode == Opcode::Multiply && op.bits == 64);
        if (!has_high_half) return std::nullopt;
        const unsigned low_bits = op.opcode == Opcode::MultiplyHigh ? 64 : 32;
        for (size_t n = position - std::min(position, farthest); n < std::min(ops_.size(), position + farthest); ++n)
            if (ops_[n].opcode == Opcode::Multiply && ops_[n].bits == low_bits &&
                std::ranges::is_permutation(ops_[n].inputs(), op.inputs()))
                return ValueId(n);
        return std::nullopt;
    }

    // What the carry is added to, if that can be computed before the sum.
    std::optional<ValueId> high_part(const Reordering& order, ValueId carry, Users users) const {
        const MicroOp& user = ops_[users.last];
        if (users.count != 1 || user.opcode != Opcode::Add || partners_[users.last] != nowhere) return std::nullopt;
        const ValueId other = user.input[user.input[0] == carry ? 1 : 0];
        return is_ready(order, other, 3) ? std::optional{other} : std::nullopt;
    }

    bool is_ready(const Reordering& order, ValueId value, unsigned depth) const {
        const MicroOp& op = ops_[value];
        if (order.is_placed(value) || op.input_count == 0) return true;
        return depth > 0 && ir::is_computation(op.opcode) && partners_[value] == nowhere &&
               std::ranges::all_of(op.inputs(), [&](ValueId input) { return is_ready(order, input, depth - 1); });
    }

    void join_carry(Reordering& order, ValueId sum, Users users) const {
        const ValueId carry = partners_[sum];
        const std::optional<ValueId> high = high_part(order, carry, users);
        const ValueId addend = high ? order.place(*high) : nowhere;
        const ValueId zero = order.add(ir::constant(0));
        MicroOp op{Opcode::AddWithCarry, ops_[sum].bits, 0, 3, {}};
        op.input = {order.place(ops_[sum].input[0]), order.place(ops_[sum].input[1]), zero};
        order.replace(sum, op);
        op.opcode = Opcode::CarryOut;
        const ValueId flag = order.replace(carry, op);
        if (high) order.replace(users.last, {Opcode::AddWithCarry, ops_[users.last].bits, 0, 3, {addend, zero, flag}});
    }

    const ir::Program& ops_;
    SmallArray<ValueId> partners_;
};

// How many values too many are held, summed over the ops.
size_t excess_of(const ir::Program& ops, const UserTable& users, size_t registers) {
    SmallArray<uint16_t> endings{ops.size()};
    size_t held = 0;
    size_t excess = 0;
    for (size_t n = 0; n < ops.size(); ++n) {
        held -= endings[n];
        if (users[n].count == 0 || ops[n].opcode == Opcode::Constant) continue;
        ++endings[users[n].last];
        excess += std::max(++held, registers) - registers;
    }
    return excess;
}

bool reads_memory(Opcode opcode) {
    using enum Opcode;
    return opcode == Load || opcode == LoadSigned || opcode == LoadShadow || opcode == ReadTable;
}

// A value with one user waits for that user, unless a store, a chain of carries or a wide product comes first.
ir::Program on_demand(const ir::Program& ops, const UserTable& users) {
    Reordering order{ops};
    std::vector<uint16_t> tree_sizes(ops.size());
    std::vector<ValueId> waiting;
    const auto place = [&](const auto& self, ValueId value) -> void {
        if (order.is_placed(value)) return;
        // The larger input first, so that the other's result is not held meanwhile.
        const MicroOp& op = ops[value];
        const auto size_of = [&](ValueId input) { return tree_sizes[input]; };
        if (op.input_count > 0) self(self, std::ranges::max(op.inputs(), {}, size_of));
        for (const ValueId input : op.inputs()) self(self, input);
        order.place(value);
    };
    for (size_t n = 0; n < ops.size(); ++n) {
        const Opcode opcode = ops[n].opcode;
        const bool is_paired =
            opcode == Opcode::AddWithCarry || opcode == Opcode::CarryOut || opcode == Opcode::MultiplyHigh;
        const bool is_value = !ir::has_effect(opcode) || reads_memory(opcode);
        if (ops[n].input_count == 0) continue;
        if (is_value && !is_paired && (users[n].count == 1 || opcode == Opcode::Index)) {
            tree_sizes[n] = 1;
            for (const ValueId input : ops[n].inputs()) tree_sizes[n] += tree_sizes[input];
            waiting.push_back(ValueId(n));
            continue;
        }
        if (is_paired || (!is_value && opcode != Opcode::Write && !ir::may_leave(opcode)))
            for (const ValueId earlier : std::exchange(waiting, {})) place(place, earlier);
        place(place, ValueId(n));
    }
    return order.finish();
}

} // namespace

bool is_known_at_start(const ir::Program& ops, ValueId value) {
    unsigned ops_left = deepest_hoist;
    return is_known_at_start(ops, value, ops_left);
}

void hoist(ir::Program& ops, std::span<const ValueId> early) {
    if (early.empty()) return;
    Reordering order{ops};
    for (const ValueId value : early) order.place_copy(value);
    const ir::Program hoisted = order.finish();
    ops = hoisted; // and keeps its room
}

void join_wide_arithmetic(ir::Program& ops) {
    if (WideArithmetic pass{ops}; pass.find_partners()) ops = pass.join();
}

void relieve_registers(ir::Program& ops, size_t registers) {
    const UserTable users{ops};
    const size_t excess = excess_of(ops, users, registers);
    if (excess == 0) return;
    ir::Program other = on_demand(ops, users);
    if (excess_of(other, UserTable{other}, registers) < excess) ops = std::move(other);
}

} // namespace pzsim::jit
