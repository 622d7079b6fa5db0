#include "engine/jit/x86/lowering.hpp"

#include "ir/simplify.hpp"

#include <utility>

namespace pzsim::jit::x86 {

void Lowerer::lower(const Block& block) {
    ops_ = block.ops;
    result_.length = ops_.size();
    add_missing_reads(*block.convention);
    plans_.assign(ops_.size(), {});
    pair_halves();
    fuse();
    plan_writes(block);
    record_uses(*block.convention);
    pass_hints_back();
}

void Lowerer::add_missing_reads(const Convention& convention) {
    held_.clear();
    for (const Pin& pin : convention.pins) held_.add(pin.slot, std::nullopt);
    for (size_t n = 0; n < ops_.size(); ++n)
        if (ops_[n].opcode == Opcode::Read)
            if (std::optional<ValueId>* held = held_.find(Slot::of(ops_[n]))) *held = ValueId(n);
    for (auto& [slot, value] : held_.entries()) {
        if (value) continue;
        value = ValueId(ops_.size());
        ops_.push_back({.opcode = Opcode::Read, .bits = slot.bits, .immediate = slot.offset});
    }
}

std::optional<size_t> Lowerer::previous_arithmetic(size_t position) const {
    while (position-- > 0) {
        const Opcode opcode = ops_[position].opcode;
        if (opcode != Opcode::Constant && opcode != Opcode::Read && opcode != Opcode::Write) return position;
    }
    return std::nullopt;
}

void Lowerer::pair_halves() {
    for (size_t n = 1; n < result_.length; ++n) {
        const bool is_carry = ops_[n].opcode == Opcode::CarryOut;
        if (!is_carry && ops_[n].opcode != Opcode::Multiply) continue;
        MicroOp partner = ops_[n];
        partner.opcode = is_carry ? Opcode::AddWithCarry : Opcode::MultiplyHigh;
        if (const auto previous = is_carry ? previous_arithmetic(n) : n - 1; previous && ops_[*previous] == partner)
            ops_[n].input_count = 0;
    }
}

bool Lowerer::can_fuse_operand(const MicroOp& user, ValueId value, size_t last_store) const {
    const MicroOp& op = ops_[value];
    if (op.opcode == Opcode::ReadTable) return user.bits == 32 && value >= last_store;
    if (op.opcode == Opcode::Load) return 8 * op.bytes == user.bits && value >= last_store && !result_.is_big_endian;
    if (user.opcode != Opcode::Add) return false;
    if (op.opcode == Opcode::LessUnsigned) return true;
    const uint64_t count = op.opcode == Opcode::ShiftLeft ? ir::constant_value(ops_, op.input[1]).value_or(0) : 0;
    return op.bits == user.bits && count >= 1 && count <= 3;
}

// A comparison may read its first input from memory, or test bits of it.
void Lowerer::fuse_compared(const MicroOp& comparison, size_t last_store) {
    const ValueId first = comparison.input[0];
    if (plans_[first].users != 1) return;
    const MicroOp& op = ops_[first];
    const bool tests_bits = op.opcode == Opcode::And && op.bits == comparison.bits &&
                            comparison.opcode <= Opcode::NotEqual &&
                            ir::constant_value(ops_, comparison.input[1]) == 0 && !plans_[op.input[1]].is_fused;
    plans_[first].is_fused = tests_bits || can_fuse_operand(comparison, first, last_store);
}

void Lowerer::fuse() {
    for (const MicroOp& op : ops_)
        for (const ValueId input : op.inputs()) ++plans_[input].users;

    size_t last_store = 0;
    for (size_t n = 0; n < result_.length; ++n) {
        MicroOp& op = ops_[n];
        auto& [a, b, c, unused] = op.input;
        const auto is_fusable = [&](ValueId value) {
            return plans_[value].users == 1 && can_fuse_operand(op, value, last_store);
        };
        const auto fuse_condition = [&](ValueId value) {
            plans_[value].is_fused = plans_[value].users == 1 && ir::is_comparison(ops_[value].opcode);
            if (plans_[value].is_fused) fuse_compared(ops_[value], last_store);
        };
        switch (op.opcode) {
        case Opcode::Service:
        case Opcode::WriteTable:
        case Opcode::Store: last_store = n; break;
        case Opcode::Index: plans_[n].is_fused = true; break;
        case Opcode::JumpIf: fuse_condition(a); break;
        case Opcode::Select: fuse_condition(c); break;
        case Opcode::AddWithCarry:
        case Opcode::CarryOut:
            if (op.input_count > 0 && plans_[c].users == 1 && ops_[c].opcode == Opcode::CarryOut)
                plans_[c].stays_in_carry_flag = previous_arithmetic(n) == c;
            break;
        case Opcode::Multiply:
            if (op.input_count == 0) break;
            [[fallthrough]];
        case Opcode::Add:
        case Opcode::And:
        case Opcode::Or:
        case Opcode::Xor:
            if (!is_fusable(b) && is_fusable(a)) std::swap(a, b);
            [[fallthrough]];
        case Opcode::Subtract: plans_[b].is_fused = is_fusable(b); break;
        default: break;
        }
    }
}

void Lowerer::plan_writes(const Block& block) {
    next_write_.clear();
    size_t next_likely_exit = result_.length;
    for (size_t n = result_.length; n-- > 0;) {
        const MicroOp& op = ops_[n];
        if (op.opcode == Opcode::JumpIf && !block.exits[op.immediate].is_rare) next_likely_exit = n;
        if (op.opcode != Opcode::Write) continue;
        size_t& overwritten_at = next_write_.add(Slot::of(op), result_.length).first;
        const bool is_seen = next_likely_exit < std::exchange(overwritten_at, n);
        const Pin* pin = block.convention->find(Slot::of(op));
        plans_[n].is_stored_at_once = is_seen && pin == nullptr;
        if (pin != nullptr && (is_seen || plans_[op.input[0]].hint == none))
            plans_[op.input[0]].hint = int8_t(pin->host);
    }
}

void Lowerer::add_use(ValueId value, ValueId position) {
    ValuePlan& plan = plans_[value];
    const auto link = uint16_t(result_.uses.size());
    (plan.first_link == 0 ? plan.first_link : result_.uses[plan.last_link].next) = link;
    plan.last_link = link;
    result_.uses.push_back({position});
}

void Lowerer::use_inputs(const MicroOp& op, ValueId position) {
    for (const ValueId input : op.inputs()) {
        if (plans_[input].is_fused) {
            use_inputs(ops_[input], position);
        } else {
            add_use(input, position);
            plans_[input].last_use = position;
        }
    }
}

void Lowerer::record_uses(const Convention& convention) {
    result_.uses.resize(1);
    for (const Pin& pin : convention.pins) plans_[**held_.find(pin.slot)].hint = int8_t(pin.host);
    for (size_t n = 0; n < result_.length; ++n) {
        const MicroOp& op = ops_[n];
        if (plans_[n].is_fused) continue;
        use_inputs(op, ValueId(n));
        if (op.opcode == Opcode::Write)
            held_.set(Slot::of(op), plans_[n].is_stored_at_once ? std::nullopt : std::optional{op.input[0]});
        if (!ir::may_leave(op.opcode)) continue;
        for (const auto& [slot, value] : held_.entries())
            if (value) plans_[*value].last_exit = ValueId(n);
    }
}

// x86 overwrites an operand with the result, so a value that ends there is best made in the result's register.
void Lowerer::pass_hints_back() {
    for (size_t n = result_.length; n-- > 0;) {
        if (!ir::is_computation(ops_[n].opcode) || ops_[n].input_count == 0) continue;
        ValuePlan& first = plans_[ops_[n].input[0]];
        if (first.hint == none && first.last_use == n && first.last_exit < n) first.hint = plans_[n].hint;
    }
}

} // namespace pzsim::jit::x86
