#include "ir/alignment.hpp"

#include "ir/simplify.hpp"

namespace pzsim::ir {

Program with_alignment_traps(Ops program) {
    Program result;
    std::vector<ValueId> moved_to;
    std::optional<MicroOp> checked;
    const auto add = [&](const MicroOp& op) { return append(result, op); };
    for (MicroOp op : program) {
        for (ValueId& input : op.inputs()) input = moved_to[input];
        // The parts of a wide access stand or fall together, and no trap may follow a store.
        const bool is_covered = checked && checked->input[0] == op.input[0] && checked->bytes >= op.bytes &&
                                (op.immediate - checked->immediate) % 4 == 0;
        if (is_memory_access(op.opcode) && op.bytes > 1 && !is_covered) {
            const ValueId address = add({Opcode::Add, 32, 0, 2, {op.input[0], add(constant(uint32_t(op.immediate)))}});
            const ValueId low_bits = add({Opcode::And, 32, 0, 2, {address, add(constant(alignment_of(op.bytes) - 1))}});
            const ValueId is_misaligned = add({Opcode::NotEqual, 32, 0, 2, {low_bits, add(constant(0))}});
            const pz_trap trap = op.opcode == Opcode::Store ? PZ_TRAP_MISALIGNED_STORE : PZ_TRAP_MISALIGNED_LOAD;
            if (constant_value(result, is_misaligned) != 0)
                add({Opcode::TrapIf, 32, 0, 2, {is_misaligned, address}, trap});
            checked = op;
        }
        moved_to.push_back(add(op));
    }
    remove_dead_ops(result);
    return result;
}

} // namespace pzsim::ir
