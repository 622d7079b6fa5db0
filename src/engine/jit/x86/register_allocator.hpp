// Gives the values of one block their host registers while it is emitted. When registers run out, the value that is
// needed last goes to memory. Nothing that it emits changes the flags.
#pragma once

#include "engine/jit/x86/host.hpp"
#include "engine/jit/x86/lowering.hpp"
#include "support/arena.hpp"

namespace pzsim::jit::x86 {

// The moves that take the machine's state from some point of a block to a convention.
struct Transfer {
    struct Store {
        Slot slot;
        Operand source;
    };
    struct Load {
        Gp target;
        Operand source;
    };
    std::span<const Store> stores;
    std::span<const Load> loads; // all at once: one's target may be another's source

    bool empty() const { return stores.empty() && loads.empty(); }
    void emit(Assembler& a) const;
};

void emit_transfer(Assembler& a, const Convention& from, const Convention& to);

class RegisterAllocator {
public:
    RegisterAllocator(Assembler& assembler, const LoweredBlock& block) : a_(assembler), block_(block) {}

    // Whenever that block has been lowered anew.
    void begin(const Convention& convention);
    // Registers that these hand out stay as they are until the next begin_op().
    void begin_op(size_t position);
    Gp in_register(ValueId value, unsigned bits = 64);
    // A register, memory or an immediate that an instruction of that width can take.
    Operand operand(ValueId value, unsigned bits);
    // Wherever the value is; for Assembler::load and store.
    Operand source(ValueId value);
    // For the present op's result. It may be that of an input which is not needed afterwards.
    Gp define(unsigned bits);
    // Empties rdx for the present op. Call it first.
    void claim_rdx();

    void write(Slot slot, ValueId value, bool store_at_once);
    // It holds as long as this object. It also takes `in_rdx` there, which no convention has.
    Transfer transfer_to(const Convention& target, const std::optional<Operand>& in_rdx = {});

private:
    struct Value {
        int8_t host = none;
        uint16_t link = 0;         // to a use that is not after its next
        std::optional<Mem> home{}; // memory that holds it: its spill place, or a slot whose content it is
    };
    struct Content {
        ValueId value;
        bool is_dirty;
        bool stays = false; // in a register, in the transfer that is being made
    };
    static constexpr ValueId nobody = UINT16_MAX;

    bool is_needed_after(ValueId value, size_t position) const;
    size_t next_use(ValueId value);
    Operand location(ValueId value) const;
    std::optional<uint8_t> free_register(ValueId value, bool may_reuse_inputs) const;
    uint8_t allocate(ValueId value, bool may_reuse_inputs);
    uint8_t evict();
    void assign(ValueId value, uint8_t host);
    void release(uint8_t host);
    void clean(Slot slot, Content& content);

    Assembler& a_;
    const LoweredBlock& block_;
    size_t position_ = 0;
    std::vector<Value> values_;
    SlotMap<Content> contents_;
    std::array<ValueId, allocatable.size()> owners_{};
    std::array<std::vector<ValueId>, allocatable.size()> wanted_at_{}; // the ops whose results would like each
    std::array<ValueId, allocatable.size()> needed_until_{};           // for the owners
    unsigned locked_ = 0;
    unsigned spills_ = 0;
    std::vector<Transfer::Store> stores_;
    std::vector<Transfer::Load> loads_;
    Arena transfers_;
};

} // namespace pzsim::jit::x86
