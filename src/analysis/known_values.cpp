#include "analysis/known_values.hpp"

#include "ir/evaluate.hpp"

namespace pzsim {

std::vector<KnownValues::Access> KnownValues::follow(ir::Ops program) {
    using ir::Opcode;
    std::vector<Access> accesses;
    std::vector<Value> values(program.size());
    for (size_t n = 0; n < program.size(); ++n) {
        const ir::MicroOp& op = program[n];
        const auto input = [&](size_t which) { return values[op.input[which]]; };
        const auto is_known = [&](ir::ValueId value) { return values[value].has_value(); };
        if (op.opcode == Opcode::Constant) values[n] = op.immediate;
        if (op.opcode == Opcode::Read) values[n] = at(op.immediate);
        if (op.opcode == Opcode::Write) state_[op.immediate] = input(0);
        if (ir::is_computation(op.opcode) && std::ranges::all_of(op.inputs(), is_known))
            values[n] = ir::evaluate(op, *input(0), input(1).value_or(0), input(2).value_or(0));
        if (ir::is_memory_access(op.opcode) && input(0)) {
            const bool is_store = op.opcode == Opcode::Store;
            accesses.push_back({is_store, uint32_t(*input(0) + op.immediate), is_store ? input(1) : std::nullopt});
        }
    }
    return accesses;
}

} // namespace pzsim
