// Runs one cycle of the pipeline model at translation time, and records what it computes as micro-ops.
//
// It answers the model's questions from a given list. The first question beyond that list is left open: translated
// code must test it, and the cycle is recorded again for each answer.
#pragma once

#include "engine/jit/region.hpp"
#include "machine/code_cache.hpp"

#include <map>

namespace pzsim::jit {

// In the order of the questions.
using Answers = std::vector<bool>;

class CycleRecorder final : public RunTimeData {
public:
    CycleRecorder(CodeCache& code, const CachedInstruction& next, const Answers& answers)
        : code_(code), next_(next), answers_(answers) {}

    // With any of these, what the cycle did to the state is void.
    std::optional<Question> open_question() const { return open_question_; }
    bool met_undecoded_code() const { return met_undecoded_code_; }
    bool is_too_long() const;

    // Ends in a JumpIf on the open question. Without one, it makes the cycle's writes to the tables.
    ir::Program program() const;
    bool writes_tables() const { return writes_tables_; }
    // The answer that was given about a value of the instruction's program, if any.
    std::optional<bool> answer_about(ValueId value) const;
    // The events that were counted since the last call.
    Cost take_events() { return std::exchange(events_, {}); }

    Word constant(uint32_t number) override { return add(ir::constant(number)); }
    Word compute(Opcode opcode, Word a, Word b, Word c) override;
    Word operand(const InstructionTiming& instruction, ValueId value) override;
    Word read_register(uint32_t offset) override { return add({.opcode = Opcode::Read, .immediate = offset}); }
    Word read(Table table, Word index) override;
    void write(Table table, Word index, Word value) override;
    bool decide(Word bit, Question question) override;
    void count(Event event) override { ++events_.counts[size_t(event)]; }
    const InstructionTiming& peek(uint32_t pc) override;

private:
    Word add(const MicroOp& op);

    CodeCache& code_;
    const CachedInstruction& next_;
    const Answers& answers_;
    ir::Program ops_;
    std::map<std::pair<Address, ValueId>, Word> operands_;
    std::map<uint32_t, bool> given_; // by the condition's handle
    std::optional<Question> open_question_;
    ValueId open_condition_ = 0;
    Cost events_;
    bool writes_tables_ = false;
    bool met_undecoded_code_ = false;
};

struct RecordedCycle {
    enum Outcome : uint8_t {
        Waits,
        WritesTables, // and waits
        Executes,
        Asks,      // and has no effect yet
        Undecoded, // these two are void
        TooLong
    };
    Outcome outcome;
    Cost cost{};
    ir::Program program{}; // see CycleRecorder::program()
    Question question{};
    std::optional<bool> jumps{}; // if the answers settle that
};

// Advances `state` by a cycle.
RecordedCycle record_cycle(const Pipeline& pipeline, CodeCache& code, const CachedInstruction& next,
                           PipelineState& state, const Answers& answers);

} // namespace pzsim::jit
