#include "engine/jit/x86/lowering.hpp"

#include "ir/simplify.hpp"

#include <map>
#include <utility>

namespace pzsim::jit::x86 {
namespace {

class Lowerer {
public:
    Lowerer(const Block& block, bool is_big_endian)
        : block_(block), result_{block.ops, block.ops.size(), {}, is_big_endian} {}

    LoweredBlock run() {
        add_missing_reads();
        plans_.resize(ops_.size());
        pair_carries();
        pair_products();
        fuse();
        plan_writes();
        record_uses();
        pass_hints_back();
        return std::move(result_);
    }

private:
    void add_missing_reads() {
        for (size_t n = 0; n < ops_.size(); ++n)
            if (ops_[n].opcode == Opcode::Read && block_.convention.find(Slot::of(ops_[n])) != nullptr)
                held_[Slot::of(ops_[n])] = ValueId(n);
        for (const Pin& pin : block_.convention.pins)
            if (held_.try_emplace(pin.slot, ValueId(ops_.size())).second)
                ops_.push_back({.opcode = Opcode::Read, .bits = pin.slot.bits, .immediate = pin.slot.offset});
    }

    // The last op before `position` that may change the flags.
    std::optional<size_t> previous_arithmetic(size_t position) const {
        while (position-- > 0) {
            const Opcode opcode = ops_[position].opcode;
            if (opcode != Opcode::Constant && opcode != Opcode::Read && opcode != Opcode::Write) return position;
        }
        return std::nullopt;
    }

    void pair_carries() {
        for (size_t n = 0; n < result_.length; ++n) {
            if (ops_[n].opcode != Opcode::CarryOut) continue;
            MicroOp sum = ops_[n];
            sum.opcode = Opcode::AddWithCarry;
            if (const auto previous = previous_arithmetic(n); previous && ops_[*previous] == sum)
                ops_[n].input_count = 0;
        }
    }

    void pair_products() {
        for (size_t n = 1; n < result_.length; ++n) {
            MicroOp high = ops_[n];
            high.opcode = Opcode::MultiplyHigh;
            if (ops_[n].opcode == Opcode::Multiply && ops_[n - 1] == high) ops_[n].input_count = 0;
        }
    }

    bool can_fuse_operand(const MicroOp& user, ValueId value, size_t last_store) const {
        const MicroOp& op = ops_[value];
        if (op.opcode == Opcode::ReadTable) return user.bits == 32 && value >= last_store;
        if (op.opcode == Opcode::Load)
            return 8 * op.bytes == user.bits && value >= last_store && !result_.is_big_endian;
        if (user.opcode != Opcode::Add) return false;
        if (op.opcode == Opcode::LessUnsigned) return true;
        const uint64_t count = op.opcode == Opcode::ShiftLeft ? ir::constant_value(ops_, op.input[1]).value_or(0) : 0;
        return op.bits == user.bits && count >= 1 && count <= 3;
    }

    // A comparison may read its first input from memory, or test bits of it.
    void fuse_compared(const MicroOp& comparison, const std::vector<unsigned>& users, size_t last_store) {
        const ValueId first = comparison.input[0];
        if (users[first] != 1) return;
        const MicroOp& op = ops_[first];
        const bool tests_bits = op.opcode == Opcode::And && op.bits == comparison.bits &&
                                comparison.opcode <= Opcode::NotEqual &&
                                ir::constant_value(ops_, comparison.input[1]) == 0 && !plans_[op.input[1]].is_fused;
        plans_[first].is_fused = tests_bits || can_fuse_operand(comparison, first, last_store);
    }

    void fuse() {
        std::vector<unsigned> users(ops_.size());
        for (const MicroOp& op : ops_)
            for (const ValueId input : op.inputs()) ++users[input];

        size_t last_store = 0;
        for (size_t n = 0; n < result_.length; ++n) {
            MicroOp& op = ops_[n];
            auto& [a, b, c, unused] = op.input;
            const auto is_fusable = [&](ValueId value) {
                return users[value] == 1 && can_fuse_operand(op, value, last_store);
            };
            const auto fuse_condition = [&](ValueId value) {
                plans_[value].is_fused = users[value] == 1 && ir::is_comparison(ops_[value].opcode);
                if (plans_[value].is_fused) fuse_compared(ops_[value], users, last_store);
            };
            switch (op.opcode) {
            case Opcode::WriteTable:
            case Opcode::Store: last_store = n; break;
            case Opcode::Index: plans_[n].is_fused = true; break;
            case Opcode::JumpIf: fuse_condition(a); break;
            case Opcode::Select: fuse_condition(c); break;
            case Opcode::AddWithCarry:
            case Opcode::CarryOut:
                if (op.input_count > 0 && users[c] == 1 && ops_[c].opcode == Opcode::CarryOut)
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

    void plan_writes() {
        std::map<Slot, size_t> next_write;
        size_t next_likely_exit = result_.length;
        for (size_t n = result_.length; n-- > 0;) {
            const MicroOp& op = ops_[n];
            if (op.opcode == Opcode::JumpIf && !block_.exits[op.immediate].is_rare) next_likely_exit = n;
            if (op.opcode != Opcode::Write) continue;
            size_t& overwritten_at = next_write.try_emplace(Slot::of(op), result_.length).first->second;
            const bool is_seen = next_likely_exit < std::exchange(overwritten_at, n);
            const Pin* pin = block_.convention.find(Slot::of(op));
            plans_[n].is_stored_at_once = is_seen && pin == nullptr;
            if (pin != nullptr && (is_seen || plans_[op.input[0]].hint == none))
                plans_[op.input[0]].hint = int8_t(pin->host);
        }
    }

    void use_inputs(const MicroOp& op, ValueId position) {
        for (const ValueId input : op.inputs()) {
            if (plans_[input].is_fused) {
                use_inputs(ops_[input], position);
            } else {
                plans_[input].uses.push_back(position);
                plans_[input].last_use = position;
            }
        }
    }

    void record_uses() {
        for (const auto& [slot, value] : held_) plans_[value].hint = int8_t(block_.convention.find(slot)->host);
        for (size_t n = 0; n < result_.length; ++n) {
            const MicroOp& op = ops_[n];
            if (plans_[n].is_fused) continue;
            use_inputs(op, ValueId(n));
            if (op.opcode == Opcode::Write && plans_[n].is_stored_at_once) held_.erase(Slot::of(op));
            if (op.opcode == Opcode::Write && !plans_[n].is_stored_at_once) held_[Slot::of(op)] = op.input[0];
            if (ir::may_leave(op.opcode))
                for (const auto& [slot, value] : held_) plans_[value].last_exit = ValueId(n);
        }
        for (const auto& [slot, value] : held_) plans_[value].uses.push_back(ValueId(result_.length - 1));
    }

    // x86 overwrites an operand with the result, so a value that ends there is best made in the result's register.
    void pass_hints_back() {
        for (size_t n = result_.length; n-- > 0;) {
            if (!ir::is_computation(ops_[n].opcode) || ops_[n].input_count == 0) continue;
            ValuePlan& first = plans_[ops_[n].input[0]];
            if (first.hint == none && first.last_use == n && first.last_exit < n) first.hint = plans_[n].hint;
        }
    }

    const Block& block_;
    LoweredBlock result_;
    ir::Program& ops_ = result_.ops;
    std::vector<ValuePlan>& plans_ = result_.plans;
    std::map<Slot, ValueId> held_; // slots whose content an exit can't expect in the state block
};

} // namespace

LoweredBlock lower(const Block& block, bool is_big_endian) {
    return Lowerer{block, is_big_endian}.run();
}

} // namespace pzsim::jit::x86
