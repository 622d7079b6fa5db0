// Simplifications that need no knowledge beyond the micro-ops themselves.
#pragma once

#include "ir/micro_op.hpp"

#include <algorithm>
#include <optional>

namespace pzsim::ir {

inline std::optional<uint64_t> constant_value(Ops program, ValueId value) {
    if (program[value].opcode != Opcode::Constant) return std::nullopt;
    return program[value].immediate;
}

// Null if the program has no jump. It has at most one.
inline const MicroOp* jump_of(Ops program) {
    const auto jump = std::ranges::find(program, Opcode::JumpIf, &MicroOp::opcode);
    return jump == program.end() ? nullptr : &*jump;
}

// Folds constants and identities. Returns an earlier value that equals `op`, or else may rewrite `op` in place.
// A commutative op is left with its constant second.
std::optional<ValueId> fold(Ops program, MicroOp& op);

// Adds `op` unless it folds to an earlier value.
inline ValueId append(Program& program, MicroOp op) {
    if (is_computation(op.opcode))
        if (const auto same = fold(program, op)) return *same;
    program.push_back(op);
    return static_cast<ValueId>(program.size() - 1);
}

// Drops the ops that no effect depends on.
void remove_dead_ops(Program& program);

} // namespace pzsim::ir
