// Values, from the machine as it stands.
#pragma once

#include "ir/evaluate.hpp"
#include "machine/system.hpp"

namespace pzsim {

// One value of a program. What it would load counts as 0.
inline uint64_t present_value(System& system, ir::Ops program, ir::ValueId value) {
    const ir::MicroOp& op = program[value];
    if (op.opcode == ir::Opcode::Constant) return op.immediate;
    if (op.opcode == ir::Opcode::Read) return system.memory.read_state(op.immediate, op.bits);
    std::array<uint64_t, 4> inputs{};
    for (size_t n = 0; n < op.input_count; ++n) inputs[n] = present_value(system, program, op.input[n]);
    if (op.opcode == ir::Opcode::Service) return system.service(pz_service(op.immediate), inputs);
    return ir::is_computation(op.opcode) ? ir::evaluate(op, inputs[0], inputs[1], inputs[2]) : 0;
}

// Answers the pipeline model, but leaves its tables and the counts alone.
class PresentData : public RunTimeData {
public:
    explicit PresentData(System& system) : system_(system) {}

    Word operand(const InstructionTiming& instruction, ir::ValueId value) final {
        return constant(uint32_t(present_value(system_, instruction.sources, value)));
    }
    Word read_register(uint32_t offset) final { return constant(uint32_t(system_.memory.read_state(offset, 32))); }
    Word read(Table table, Word index) final { return constant(entry(table, index)); }
    void write(Table /*unused*/, Word /*unused*/, Word /*unused*/) override {}
    bool decide(Word bit, Question /*unused*/) override { return bit.handle != 0; }
    void count(Event /*unused*/) override {}
    const InstructionTiming& peek(uint32_t pc) final { return system_.code.peek(pc).timing; }

protected:
    uint32_t& entry(Table table, Word index) const { return system_.memory.tables()[uint32_t(table) + index.handle]; }

    System& system_;
};

} // namespace pzsim
