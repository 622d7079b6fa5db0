// What the register allocator and the emitter must know of a block in advance: which ops merge into one x86
// instruction, where each value is used, and which host register suits it.
#pragma once

#include "engine/jit/slot_map.hpp"

namespace pzsim::jit::x86 {

// A position that wants a value in a register.
struct Use {
    ValueId position;
    uint16_t next = 0; // of the same value, or 0
};

struct ValuePlan {
    // Emitted as part of its only user: a comparison as flags, a load as a memory operand, a shift as a scaled index.
    bool is_fused = false;
    bool stays_in_carry_flag = false;
    bool is_stored_at_once = false; // of a Write: a likely exit will want it in the state block
    int8_t hint = none;
    ValueId last_use = 0;
    ValueId last_exit = 0;                  // that must find it, as the content of a slot
    uint16_t first_link = 0, last_link = 0; // in LoweredBlock::uses
    uint16_t users = 0;
};

// A fused input of an arithmetic op is its second. A CarryOut without inputs takes the flags of the sum before it, and
// such a Multiply the low half that the MultiplyHigh before it has left in the scratch register.
struct LoweredBlock {
    ir::Program ops; // after `length` of them, a Read for each pin that had none
    size_t length = 0;
    std::vector<ValuePlan> plans;
    std::vector<Use> uses; // from 1
    bool is_big_endian = false;
};

class Lowerer {
public:
    explicit Lowerer(bool is_big_endian) { result_.is_big_endian = is_big_endian; }

    void lower(const Block& block);
    const LoweredBlock& result() const { return result_; }

private:
    void add_missing_reads(const Convention& convention);
    // The last op before `position` that may change the flags.
    std::optional<size_t> previous_arithmetic(size_t position) const;
    void pair_halves();
    bool can_fuse_operand(const MicroOp& user, ValueId value, size_t last_store) const;
    void fuse_compared(const MicroOp& comparison, size_t last_store);
    void fuse();
    void plan_writes(const Block& block);
    void add_use(ValueId value, ValueId position);
    void use_inputs(const MicroOp& op, ValueId position);
    void record_uses(const Convention& convention);
    void pass_hints_back();

    LoweredBlock result_;
    ir::Program& ops_ = result_.ops;
    std::vector<ValuePlan>& plans_ = result_.plans;
    SlotMap<std::optional<ValueId>> held_; // the contents that an exit can't expect in the state block
    SlotMap<size_t> next_write_;
};

} // namespace pzsim::jit::x86
