#include "engine/jit/optimiser.hpp"

#include "ir/simplify.hpp"

#include <bit>

namespace pzsim::jit {
namespace {

uint64_t all_ones(unsigned bits) {
    return bits == 0 ? 0 : UINT64_MAX >> (64 - bits);
}

Opcode opposite(Opcode comparison) {
    // They are listed in opposite pairs.
    return Opcode(((uint8_t(comparison) - uint8_t(Opcode::Equal)) ^ 1) + uint8_t(Opcode::Equal));
}

} // namespace

void Optimiser::begin() {
    ops_.clear();
    limits_.clear();
    slots_.clear();
    last_in_bucket_ = {};
    earlier_in_bucket_.clear();
}

ValueId Optimiser::add(MicroOp op) {
    if (op.opcode == Opcode::Constant) return find_or_append(op);
    for (ValueId& input : op.inputs())
        if (limits_[input] == 0) input = constant(0);
    if (op.opcode == Opcode::Count && limits_[op.input[0]] == 0) return 0;
    if (op.opcode == Opcode::Read) {
        const auto [value, is_first] = slots_.add(Slot::of(op), ValueId(ops_.size()));
        return is_first ? append(op) : value;
    }
    if (op.opcode == Opcode::Write) slots_.set(Slot::of(op), op.input[0]);
    if (ir::has_effect(op.opcode) || op.opcode == Opcode::LoadShadow || op.opcode == Opcode::ReadTable)
        return append(op);

    if (const auto same = ir::fold(ops_, op)) return *same;
    if (const auto better = rewrite(op)) return *better;
    return find_or_append(op);
}

ValueId Optimiser::find_or_append(const MicroOp& op) {
    const uint64_t key = uint64_t(op.opcode) + 67 * (op.input[0] + 8191 * (op.input[1] + 8191 * op.immediate));
    ValueId& last = last_in_bucket_[key * 0x9e37'79b9'7f4a'7c15 >> 56];
    for (ValueId known = last; known != 0; known = earlier_in_bucket_[known - 1])
        if (ops_[known - 1] == op) return ValueId(known - 1);
    const ValueId value = append(op);
    earlier_in_bucket_[value] = std::exchange(last, ValueId(value + 1));
    return value;
}

ValueId Optimiser::append(const MicroOp& op) {
    limits_.push_back(limit_of(op));
    earlier_in_bucket_.push_back(0);
    ops_.push_back(op);
    return ValueId(ops_.size() - 1);
}

std::optional<uint64_t> Optimiser::shift_count(ValueId value, Opcode shift, uint8_t bits) const {
    const MicroOp& op = ops_[value];
    const auto count = op.opcode == shift && op.bits == bits ? ir::constant_value(ops_, op.input[1]) : std::nullopt;
    return count ? std::optional{*count % bits} : std::nullopt;
}

uint64_t Optimiser::low_zeros(ValueId value) const {
    const MicroOp& op = ops_[value];
    if (op.opcode == Opcode::Constant) return uint64_t(std::countr_zero(op.immediate));
    return shift_count(value, Opcode::ShiftLeft, op.bits).value_or(0);
}

std::optional<ValueId> Optimiser::as_rotation(const MicroOp& op) {
    for (const auto& [left, right] : {std::pair{op.input[0], op.input[1]}, std::pair{op.input[1], op.input[0]}}) {
        const auto up = shift_count(left, Opcode::ShiftLeft, op.bits);
        const auto down = shift_count(right, Opcode::ShiftRight, op.bits);
        const ValueId source = ops_[left].input[0];
        if (up && down && *up + *down == op.bits && ops_[right].input[0] == source)
            return add({Opcode::RotateRight, op.bits, 0, 2, {source, constant(*down)}});
    }
    return std::nullopt;
}

std::optional<ValueId> Optimiser::rewrite(const MicroOp& op) {
    if (op.input_count == 0) return std::nullopt;
    const ValueId first = op.input[0];
    const auto number = op.input_count == 2 ? ir::constant_value(ops_, op.input[1]) : std::nullopt;
    switch (op.opcode) {
    case Opcode::Add:
        // Each turn of an unrolled loop counts from the first.
        if (const MicroOp inner = ops_[first]; number && inner.opcode == Opcode::Add && inner.bits == op.bits)
            if (const auto earlier = ir::constant_value(ops_, inner.input[1]))
                return add(
                    {Opcode::Add, op.bits, 0, 2, {inner.input[0], constant((*earlier + *number) & all_ones(op.bits))}});
        [[fallthrough]];
    case Opcode::Or:
    case Opcode::Xor: return as_rotation(op);
    case Opcode::LessUnsigned:
        // A difference exceeds its minuend just if it borrows.
        if (const MicroOp other = ops_[op.input[1]];
            other.opcode == Opcode::Subtract && other.bits == op.bits && other.input[0] == first)
            return add({Opcode::LessUnsigned, op.bits, 0, 2, {first, other.input[1]}});
        break;
    case Opcode::ShiftRight:
        if (number && shift_count(first, Opcode::ShiftLeft, op.bits) == number) {
            const ValueId source = ops_[first].input[0];
            return add({Opcode::And, op.bits, 0, 2, {source, constant(all_ones(unsigned(op.bits - *number)))}});
        }
        break;
    case Opcode::And:
        if (number && (all_ones(unsigned(std::bit_width(limits_[first]))) & ~*number) == 0) return first;
        // Accesses at aligned distances from one address share its test of alignment.
        if (const MicroOp sum = ops_[first]; number && sum.opcode == Opcode::Add && sum.bits == op.bits)
            for (const size_t n : {0, 1})
                if (low_zeros(sum.input[n]) >= std::bit_width(*number))
                    return add({Opcode::And, op.bits, 0, 2, {sum.input[1 - n], op.input[1]}});
        break;
    case Opcode::Select:
        if (first == op.input[1]) return first;
        break;
    case Opcode::Truncate:
        if (limits_[first] <= UINT32_MAX) return first;
        break;
    case Opcode::NotEqual:
        if (number == 0 && limits_[first] <= 1) return first;
        break;
    case Opcode::Equal:
        if (MicroOp comparison = ops_[first]; number == 0 && ir::is_comparison(comparison.opcode)) {
            comparison.opcode = opposite(comparison.opcode);
            return add(comparison);
        }
        break;
    default: break;
    }
    return std::nullopt;
}

uint64_t Optimiser::limit_of(const MicroOp& op) const {
    const uint64_t widest = all_ones(op.bits);
    if (op.opcode == Opcode::Constant) return op.immediate;
    if (op.opcode == Opcode::Load || op.opcode == Opcode::LoadShadow) return all_ones(8U * op.bytes);
    if (op.opcode == Opcode::CarryOut || ir::is_comparison(op.opcode)) return 1;
    if (!ir::is_computation(op.opcode) || op.input_count < 2) return widest;

    const uint64_t a = limits_[op.input[0]];
    const uint64_t b = limits_[op.input[1]];
    const bool is_fixed = ops_[op.input[1]].opcode == Opcode::Constant;
    const uint64_t count = b % op.bits;
    switch (op.opcode) {
    case Opcode::And: return std::min(a, b);
    case Opcode::Or:
    case Opcode::Xor: return all_ones(unsigned(std::bit_width(a | b)));
    case Opcode::Select: return std::max(a, b);
    case Opcode::Add: return a <= widest - b ? a + b : widest;
    case Opcode::ShiftLeft: return is_fixed && a <= widest >> count ? a << count : widest;
    case Opcode::ShiftRight: return is_fixed ? a >> count : a;
    default: return widest;
    }
}

void Optimiser::finish() {
    SlotMap<ValueId>& overwritten = slots_;
    overwritten.clear();
    for (auto op = ops_.rbegin(); op != ops_.rend(); ++op) {
        if (ir::may_leave(op->opcode)) overwritten.clear();
        if (op->opcode == Opcode::Write && !overwritten.add(Slot::of(*op), 0).second) *op = ir::constant(0);
    }
    ir::remove_dead_ops(ops_);
}

} // namespace pzsim::jit
