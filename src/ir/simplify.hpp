// Simplifications that need no knowledge beyond the micro-ops themselves.
#pragma once

#include "ir/micro_op.hpp"

#include <optional>

namespace pzsim::ir {

inline std::optional<uint64_t> constant_value(const Program& program, ValueId value) {
    if (program[value].opcode != Opcode::Constant) return std::nullopt;
    return program[value].immediate;
}

// Folds constants and identities. Returns an earlier value that equals `op`, or else may rewrite `op` in place.
// A commutative op is left with its constant second.
std::optional<ValueId> fold(const Program& program, MicroOp& op);

// Adds `op` unless it folds to an earlier value.
ValueId append(Program& program, MicroOp op);

// Drops the ops that no effect depends on.
void remove_dead_ops(Program& program);

} // namespace pzsim::ir
