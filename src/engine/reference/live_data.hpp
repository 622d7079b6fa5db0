// Answers the pipeline model from the machine as it stands.
#pragma once

#include "machine/system.hpp"

namespace pzsim {

class LiveData final : public RunTimeData {
public:
    explicit LiveData(System& system) : system_(system) {}

    void set_next(CachedInstruction& next) { next_ = &next; }

    Word constant(uint32_t number) override { return {this, number}; }
    Word compute(ir::Opcode opcode, Word a, Word b, Word c) override;
    Word operand(const InstructionTiming& instruction, ir::ValueId value) override;
    Word read_register(uint32_t offset) override { return constant(uint32_t(system_.memory.read_state(offset, 32))); }
    Word read(Table table, Word index) override { return constant(entry(table, index)); }
    void write(Table table, Word index, Word value) override { entry(table, index) = value.handle; }
    bool decide(Word bit, Question question) override;

    void count(Event event) override { ++system_.hart.counts[size_t(event)]; }
    const InstructionTiming& peek(uint32_t pc) override { return system_.code.peek(pc).timing; }

private:
    uint32_t& entry(Table table, Word index) const { return system_.memory.tables()[uint32_t(table) + index.handle]; }

    System& system_;
    CachedInstruction* next_ = nullptr;
};

} // namespace pzsim
