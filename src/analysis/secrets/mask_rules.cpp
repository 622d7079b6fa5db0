#include "analysis/secrets/mask_rules.hpp"

namespace pzsim::secrets {
namespace {

// A public 0 decides an AND and a public 1 an OR, whatever the other bit is.
ValueId logic_mask(Writer& w, const MicroOp& op, ValueId mask_a, ValueId mask_b) {
    const uint8_t bits = op.bits;
    const auto lets_through = [&](ValueId value, ValueId mask) {
        return w.either(bits, op.opcode == Opcode::And ? value : w.inverse(bits, value), mask);
    };
    if (w.is_zero(mask_b)) return w.both(bits, mask_a, lets_through(op.input[1], mask_b));
    const ValueId secret = w.both(bits, w.either(bits, mask_a, mask_b), lets_through(op.input[0], mask_a));
    return w.both(bits, secret, lets_through(op.input[1], mask_b));
}

} // namespace

ValueId mask_of(Writer& w, const MicroOp& op, const std::array<ValueId, 3>& masks) {
    const auto [a, b, c] = masks;
    const uint8_t bits = op.bits;
    const auto all_inputs = [&, a = a, b = b, c = c] { return w.either(bits, w.either(bits, a, b), c); };
    const auto everything_if = [&](ValueId bit) { return w.negative(bits, bit); };

    switch (op.opcode) {
    case Opcode::Xor: return all_inputs();
    case Opcode::And:
    case Opcode::Or: return logic_mask(w, op, a, b);
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Multiply:
    case Opcode::AddWithCarry: {
        // Carries spread from the lowest secret bit upwards.
        const ValueId secret = all_inputs();
        return w.either(bits, secret, w.negative(bits, secret));
    }
    case Opcode::Select: return w.either(bits, w.select(bits, op.input[2], a, b), everything_if(w.any(32, c)));
    case Opcode::SignExtend:
    case Opcode::Truncate: return w.add({op.opcode, bits, 0, 1, {a}});
    default: break;
    }
    if (ir::is_shift(op.opcode)) {
        const ValueId secret_count = w.any(64, w.both(64, b, w.constant(bits - 1U)));
        return w.either(bits, w.binary(op.opcode, bits, a, op.input[1]), everything_if(secret_count));
    }
    const ValueId is_secret = w.any(bits, all_inputs());
    return ir::is_comparison(op.opcode) || op.opcode == Opcode::CarryOut ? is_secret : everything_if(is_secret);
}

} // namespace pzsim::secrets
