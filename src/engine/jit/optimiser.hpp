// Builds the micro-ops of a block, improving each as it is added: values pass from instruction to instruction without
// going through the state block, equal values are computed once, and idioms become single ops.
#pragma once

#include "engine/jit/slot_map.hpp"

namespace pzsim::jit {

class Optimiser {
public:
    explicit Optimiser(ir::Program& ops) : ops_(ops) {}

    // Of each block.
    void begin();
    ValueId add(MicroOp op);
    ValueId constant(uint64_t value) { return add(ir::constant(value)); }
    ValueId negation(ValueId bit) { return add({Opcode::Equal, 32, 0, 2, {bit, constant(0)}}); }
    // For the ops that are added from now on.
    void assume_false(ValueId condition) {
        if (limits_[condition] <= UINT32_MAX) limits_[condition] = 0;
    }
    // No greater value is possible.
    uint64_t limit(ValueId value) const { return limits_[value]; }

    // Drops the writes that no exit can see, and what only they needed.
    void finish();

private:
    std::optional<ValueId> rewrite(const MicroOp& op);
    std::optional<ValueId> as_rotation(const MicroOp& op);
    // The count, if `value` is that shift by a constant at that width.
    std::optional<uint64_t> shift_count(ValueId value, Opcode shift, uint8_t bits) const;
    // It has at least so many at its low end.
    uint64_t low_zeros(ValueId value) const;
    uint64_t limit_of(const MicroOp& op) const;
    ValueId append(const MicroOp& op);
    ValueId find_or_append(const MicroOp& op);

    ir::Program& ops_;
    std::vector<uint64_t> limits_;
    SlotMap<ValueId> slots_;
    // A hash table of the values so far. Both hold a value's number plus 1, or 0.
    std::array<ValueId, 256> last_in_bucket_{};
    std::vector<ValueId> earlier_in_bucket_;
};

} // namespace pzsim::jit
