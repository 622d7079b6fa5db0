// Runs one cycle of the pipeline model at translation time, and records what it computes as micro-ops.
//
// It answers the model's questions from a given list. The first question beyond that list is left open: translated
// code must test it, and the cycle is recorded again for each answer.
#pragma once

#include "engine/jit/state_table.hpp"
#include "machine/code_cache.hpp"

namespace pzsim::jit {

// In the order of the questions.
class Answers {
public:
    static constexpr size_t capacity = 63;

    size_t size() const { return size_t(std::bit_width(bits_)) - 1; }
    bool empty() const { return bits_ == 1; }
    bool operator[](size_t index) const { return (bits_ >> (size() - 1 - index) & 1) != 0; }
    Answers with(bool answer) const {
        Answers longer;
        longer.bits_ = 2 * bits_ + (answer ? 1 : 0);
        return longer;
    }
    bool operator==(const Answers&) const = default;

private:
    uint64_t bits_ = 1; // after a leading 1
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
    Question question{};
    std::optional<bool> jumps{}; // if the answers settle that
    StateId after = 0;           // before any instruction is completed
    // Ends in a JumpIf on the open question. Without one, it makes the cycle's writes to the tables.
    ir::Ops program{};
    Cost cost{};
};

class CycleRecorder final : private RunTimeData {
public:
    CycleRecorder(const Pipeline& pipeline, CodeCache& code, StateTable& states)
        : RunTimeData(true), pipeline_(pipeline), code_(code), states_(states) {}

    // The result holds until the next call.
    const RecordedCycle& record(const CachedInstruction& next, StateId state, Answers answers);
    // Pipeline::complete(), which asks nothing. Returns the events that it counts.
    const Cost& complete(PipelineState& state, const CachedInstruction& executed, bool jumped);

private:
    struct Operand {
        Address pc;
        ValueId value;
        uint32_t handle;
    };

    uint32_t record_op(Opcode opcode, uint32_t a, uint32_t b, uint32_t c) override;
    Word operand(const InstructionTiming& instruction, ValueId value) override;
    Word read_register(uint32_t offset) override { return add({.opcode = Opcode::Read, .immediate = offset}); }
    Word read(Table table, Word index) override;
    void write(Table table, Word index, Word value) override;
    bool decide(Word bit, Question question) override;
    void count(Event event) override { ++cycle_.cost.counts[size_t(event)]; }
    const InstructionTiming& peek(uint32_t pc) override;

    Word add(const MicroOp& op);
    bool is_too_long() const { return ops_.size() >= ir::max_program_ops; }
    std::optional<uint32_t> known_operand(Address pc, ValueId value) const;
    std::optional<bool> answer_about(uint32_t handle) const;
    void finish_program();

    const Pipeline& pipeline_;
    CodeCache& code_;
    StateTable& states_;

    // Of the present cycle.
    const CachedInstruction* next_ = nullptr;
    Answers answers_;
    RecordedCycle cycle_{};
    PipelineState state_;
    ir::Program ops_;
    std::vector<Operand> operands_;
    std::vector<uint32_t> answered_; // the conditions' handles
    std::optional<ValueId> open_condition_;
    bool writes_tables_ = false;
    bool met_undecoded_code_ = false;
};

} // namespace pzsim::jit
