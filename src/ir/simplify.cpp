#include "ir/simplify.hpp"

#include "ir/evaluate.hpp"
#include "support/small_array.hpp"

namespace pzsim::ir {
namespace {

bool leaves_first_input_unchanged(const MicroOp& op, uint64_t second) {
    switch (op.opcode) {
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Or:
    case Opcode::Xor: return second == 0;
    case Opcode::Multiply: return second == 1;
    case Opcode::And: return second == (op.bits == 32 ? UINT32_MAX : UINT64_MAX);
    default: return is_shift(op.opcode) && second % op.bits == 0;
    }
}

} // namespace

std::optional<ValueId> fold(Ops program, MicroOp& op) {
    if (!is_computation(op.opcode)) return std::nullopt;
    const auto known = [&](ValueId value) { return constant_value(program, value); };
    auto& [a, b, c, unused] = op.input;

    if (std::ranges::all_of(op.inputs(), [&](ValueId value) { return known(value).has_value(); })) {
        op = constant(evaluate(op, program[a].immediate, program[b].immediate, program[c].immediate));
        return std::nullopt;
    }
    if (op.opcode == Opcode::Select && known(c)) return *known(c) != 0 ? a : b;
    if (is_commutative(op.opcode) && known(a)) std::swap(a, b);
    if (op.input_count != 2 || !known(b)) return std::nullopt;
    if (leaves_first_input_unchanged(op, *known(b))) return a;
    if (known(b) == 0 && (op.opcode == Opcode::And || op.opcode == Opcode::Multiply)) return b;
    return std::nullopt;
}

void remove_dead_ops(Program& program) {
    constexpr ValueId dead = 0;
    SmallArray<ValueId, 256> new_id{program.size(), dead};
    for (size_t n = program.size(); n-- > 0;) {
        if (has_effect(program[n].opcode)) new_id[n] = 1;
        if (new_id[n] == dead) continue;
        for (const ValueId input : program[n].inputs()) new_id[input] = 1;
    }
    ValueId kept = 0;
    for (size_t n = 0; n < program.size(); ++n) {
        if (new_id[n] == dead) continue;
        for (ValueId& input : program[n].inputs()) input = new_id[input];
        program[kept] = program[n];
        new_id[n] = kept++;
    }
    program.resize(kept);
}

} // namespace pzsim::ir
