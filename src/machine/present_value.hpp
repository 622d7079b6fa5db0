#pragma once

#include "ir/evaluate.hpp"
#include "machine/system.hpp"

namespace pzsim {

// One value of a program, from the machine as it stands. What it would load counts as 0.
inline uint64_t present_value(System& system, ir::Ops program, ir::ValueId value) {
    const ir::MicroOp& op = program[value];
    if (op.opcode == ir::Opcode::Constant) return op.immediate;
    if (op.opcode == ir::Opcode::Read) return system.memory.read_state(op.immediate, op.bits);
    std::array<uint64_t, 4> inputs{};
    for (size_t n = 0; n < op.input_count; ++n) inputs[n] = present_value(system, program, op.input[n]);
    if (op.opcode == ir::Opcode::Service) return system.service(pz_service(op.immediate), inputs);
    return ir::is_computation(op.opcode) ? ir::evaluate(op, inputs[0], inputs[1], inputs[2]) : 0;
}

} // namespace pzsim
