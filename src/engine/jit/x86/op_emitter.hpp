// x86 code for the micro-ops that stay within a block.
#pragma once

#include "engine/jit/x86/register_allocator.hpp"

namespace pzsim::jit::x86 {

class OpEmitter {
public:
    OpEmitter(Assembler& assembler, const LoweredBlock& block, RegisterAllocator& registers)
        : a_(assembler), block_(block), registers_(registers) {}

    void emit(size_t position);
    // Sets the flags so that the returned condition holds if the bit is set.
    CondCode test(ValueId bit);

private:
    std::optional<uint64_t> number(ValueId value) const;
    const MicroOp* fused(ValueId value) const;
    Mem address(const MicroOp& access);
    void locate(const MicroOp& op);
    Mem table_entry(const MicroOp& access);
    Operand second_operand(const MicroOp& op);
    void move(const Gp& target, const Operand& source);

    struct Comparison {
        Operand left, right;
        CondCode condition;
        bool tests_bits = false; // of left AND right
    };
    Comparison prepare(const MicroOp& comparison);
    void compare(const Comparison& comparison);

    void two_address(asmjit::InstId instruction, const MicroOp& op, const Gp& result, Operand first, Operand second);
    void arithmetic(asmjit::InstId instruction, const MicroOp& op);
    void add(const MicroOp& op);
    void add_with_carry(const MicroOp& op);
    void multiply(const MicroOp& op);
    void multiply_high(const MicroOp& op);
    void divide(const MicroOp& op);
    void bitwise_and(const MicroOp& op);
    void shift(const MicroOp& op, asmjit::InstId by_constant, asmjit::InstId by_register);
    void rotate(const MicroOp& op);
    void set_if(const MicroOp& op);
    void select(const MicroOp& op);
    void unary(asmjit::InstId instruction, const MicroOp& op, unsigned source_bits, unsigned result_bits);
    bool swaps_bytes(const MicroOp& access) const;
    void load(const MicroOp& op);
    void store(const MicroOp& op);
    void count(const MicroOp& op);

    Assembler& a_;
    const LoweredBlock& block_;
    RegisterAllocator& registers_;
};

} // namespace pzsim::jit::x86
