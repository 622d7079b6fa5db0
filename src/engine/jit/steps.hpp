// A memo of the pipeline model: what it does from one state with one instruction next, worked out when first needed.
#pragma once

#include "engine/jit/cycle_recorder.hpp"
#include "engine/jit/host_code.hpp"
#include "engine/jit/state_table.hpp"
#include "ir/bytecode.hpp"
#include "support/arena.hpp"

namespace pzsim::jit {

struct Step {
    enum Kind : uint8_t {
        Wait,     // cycles in which nothing executes
        Ask,      // a question, before its cycle has any effect; its code jumps for yes
        Execute,  // one cycle
        Reference // only that engine can go on from here
    };
    struct Count {
        uint16_t counter, amount;
    };

    CachedInstruction* instruction = nullptr;
    Step* sibling = nullptr;                    // in the table
    Answers answers{};                          // to the cycle's earlier questions
    StateId after = 0;                          // its last cycle, but before an instruction is completed
    uint16_t heat = 0;                          // visits that have found no code
    uint16_t failed_tests = 0;                  // of the budget
    std::optional<uint16_t> cycles_to_retire{}; // of the instruction before

    // What each run of it needs lies together, and next to its code.
    Code entrance = nullptr;
    std::array<Step*, 2> next{}; // without and with a jump; null until the reference engine has gone that way
    Point point;
    uint16_t span = 1; // it may begin only if so many cycles may pass
    uint16_t op_count = 0;
    uint8_t count_count = 0;
    Kind kind = Reference;
    Question question{};
    uint8_t samples = 64;            // its next runs still add to what the instruction was seen to do
    std::array<uint8_t, 2> events{}; // a bit for each Event that completing it counts, without and with a jump
    bool is_entry = false;           // translated code starts here, or may once it is hot
    bool is_checked = false;         // the entrance leads into a checked copy
    bool has_target = false;         // its code jumps to a computed address
    bool has_choice = false;         // whether its code jumps
    bool moves_stack = false;        // the instruction has a stack guard
    bool is_service = false;         // it may change rights, or put the hart to sleep

    // Both lie right behind the step.
    std::span<const ir::ByteOp> code() const { return {reinterpret_cast<const ir::ByteOp*>(this + 1), op_count}; }
    std::span<const Count> counts() const {
        return {reinterpret_cast<const Count*>(code().data() + op_count), count_count};
    }
};

class Steps {
public:
    Steps(const Pipeline& pipeline, CodeCache& code, StateTable& states)
        : code_(code), states_(states), recorder_(pipeline, code, states) {}

    Step* find(Point point) const {
        Step* step = table_[bucket(point)];
        while (step != nullptr && step->point != point) step = step->sibling;
        return step;
    }
    // These two give null if the model looks at code that has not been decoded yet, or if there is no room.
    Step* at(CachedInstruction& next, StateId state);
    Step* after_answer(const Step& question, bool answer);

    bool is_full() const { return is_full_; }

private:
    static constexpr size_t most_bytes = size_t{256} << 20;

    size_t bucket(Point point) const { return (point.pc / 2 + point.state * size_t{0x9e5}) & (table_.size() - 1); }
    Step* make(CachedInstruction& next, StateId state, Answers answers);
    void add_instruction(Step& step, const PipelineState& state);
    void add_code(ir::Ops program);
    Step* keep(Step step, const Cost& cost);
    void insert(Step& step);

    CodeCache& code_;
    StateTable& states_;
    CycleRecorder recorder_;
    std::vector<Step*> table_ = std::vector<Step*>(64);
    size_t size_ = 0;
    bool is_full_ = false;
    Arena arena_;
    ir::BytecodeCompiler compiler_;
    ir::Bytecode ops_; // of the step that is being made
};

} // namespace pzsim::jit
