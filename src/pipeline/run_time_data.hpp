// The model's only view of values: addresses, operands, cache tags and predictor entries.
//
// A component computes with Words and branches through decide(), so its logic is written once for both engines. To the
// reference engine a Word is a number. The JIT records the computation as micro-ops, and runs the cycle again for each
// answer. Within one cycle, nothing may read a table entry after writing it.
#pragma once

#include "ir/evaluate.hpp"
#include "pipeline/instruction_timing.hpp"

namespace pzsim {

// What a condition is about. This changes no result: it tells the JIT what to expect.
enum class Question : uint8_t {
    InstructionHit,
    DataHit,
    NewestWay,
    DirtyVictim,
    SameWordAsStore,
    SameBytesAsStore,
    Misaligned,
    InMemory,
    Taken,
    ZeroOperand,
    OperandBit,
    ExpectsTaken,
    KnowsTarget,
    End
};

constexpr std::optional<bool> usual_answer(Question question) {
    switch (question) {
    case Question::InstructionHit:
    case Question::DataHit:
    case Question::KnowsTarget: return true;
    case Question::SameWordAsStore:
    case Question::Misaligned:
    case Question::ZeroOperand: return false;
    default: return std::nullopt;
    }
}

// A run of 32-bit entries, all 0 at reset. It is named by the position of its first.
enum class Table : uint32_t {
    StoreAddresses = 0,
    InstructionCache = 32,
    DataCache = InstructionCache + max_cache_lines + 1,
    Counters = DataCache + max_cache_lines + 1,
    Jumps = Counters + max_predictor_entries,
    Targets = Jumps + max_predictor_entries,
    End = Targets + max_predictor_entries
};

class RunTimeData;

struct Word {
    RunTimeData* data;
    uint32_t handle;
};

class RunTimeData {
public:
    Word constant(uint32_t number) { return {this, records_ ? record_op(ir::Opcode::Constant, number, 0, 0) : number}; }
    Word compute(ir::Opcode opcode, Word a, Word b, Word c) {
        return {this, records_ ? record_op(opcode, a.handle, b.handle, c.handle)
                               : uint32_t(ir::evaluate_as<uint32_t>(opcode, a.handle, b.handle, c.handle))};
    }
    // A value of the instruction's `sources`, from the registers as they are now.
    virtual Word operand(const InstructionTiming& instruction, ir::ValueId value) = 0;
    virtual Word read_register(uint32_t offset) = 0;
    virtual Word read(Table table, Word index) = 0;
    virtual void write(Table table, Word index, Word value) = 0;
    virtual bool decide(Word bit, Question question) = 0;

    virtual void count(Event event) = 0;
    // The instruction at any address, on the right path or not.
    virtual const InstructionTiming& peek(uint32_t pc) = 0;

protected:
    explicit RunTimeData(bool records = false) : records_(records) {}
    ~RunTimeData() = default;

private:
    // Where a Word is not a number, this gives the handle of a computation, or of the constant `a`.
    virtual uint32_t record_op(ir::Opcode /*opcode*/, uint32_t /*a*/, uint32_t /*b*/, uint32_t /*c*/) { return 0; }

    bool records_;
};

template <class Right>
Word combine(ir::Opcode opcode, Word left, Right right) {
    if constexpr (std::is_same_v<Right, Word>) {
        return left.data->compute(opcode, left, right, right);
    } else {
        return combine(opcode, left, left.data->constant(uint32_t(right)));
    }
}

// clang-format off
Word operator+(Word left, auto right) { return combine(ir::Opcode::Add, left, right); }
Word operator-(Word left, auto right) { return combine(ir::Opcode::Subtract, left, right); }
Word operator&(Word left, auto right) { return combine(ir::Opcode::And, left, right); }
Word operator|(Word left, auto right) { return combine(ir::Opcode::Or, left, right); }
Word operator^(Word left, auto right) { return combine(ir::Opcode::Xor, left, right); }
Word operator<<(Word left, auto right) { return combine(ir::Opcode::ShiftLeft, left, right); }
Word operator>>(Word left, auto right) { return combine(ir::Opcode::ShiftRight, left, right); }
Word equal(Word left, auto right) { return combine(ir::Opcode::Equal, left, right); }
Word differ(Word left, auto right) { return combine(ir::Opcode::NotEqual, left, right); }
Word below(Word left, auto right) { return combine(ir::Opcode::LessUnsigned, left, right); }
// clang-format on

inline Word select(Word bit, Word if_set, Word if_clear) {
    return bit.data->compute(ir::Opcode::Select, if_set, if_clear, bit);
}

inline bool decide(Word bit, Question question) {
    return bit.data->decide(bit, question);
}

} // namespace pzsim
