// Which bits of a computation's result are secret.
#pragma once

#include "ir/simplify.hpp"

namespace pzsim::secrets {

using ir::MicroOp;
using ir::Opcode;
using ir::ValueId;

// Appends micro-ops to a program. Most masks are known to be 0, and their ops fold away here.
class Writer {
public:
    explicit Writer(ir::Program& program) : program_(program), zero_(constant(0)) {}

    ValueId add(MicroOp op) {
        if (const auto same = ir::fold(program_, op)) return *same;
        program_.push_back(op);
        return ValueId(program_.size() - 1);
    }
    ValueId constant(uint64_t number) { return add(ir::constant(number)); }
    ValueId zero() const { return zero_; }
    bool is_zero(ValueId value) const { return ir::constant_value(program_, value) == 0; }
    const MicroOp& operator[](ValueId value) const { return program_[value]; }

    ValueId binary(Opcode opcode, uint8_t bits, ValueId a, ValueId b) { return add({opcode, bits, 0, 2, {a, b}}); }
    ValueId either(uint8_t bits, ValueId a, ValueId b) { return a == b ? a : binary(Opcode::Or, bits, a, b); }
    ValueId both(uint8_t bits, ValueId a, ValueId b) { return binary(Opcode::And, bits, a, b); }
    ValueId inverse(uint8_t bits, ValueId a) {
        return binary(Opcode::Xor, bits, a, constant(UINT64_MAX >> (64 - bits)));
    }
    ValueId any(uint8_t bits, ValueId a) { return binary(Opcode::NotEqual, bits, a, zero_); }
    ValueId negative(uint8_t bits, ValueId a) { return binary(Opcode::Subtract, bits, zero_, a); }
    ValueId select(uint8_t bits, ValueId bit, ValueId a, ValueId b) {
        return a == b ? a : add({Opcode::Select, bits, 0, 3, {a, b, bit}});
    }

private:
    ir::Program& program_;
    ValueId zero_;
};

// `masks` are those of the op's inputs, and 0 past the last.
ValueId mask_of(Writer& w, const MicroOp& op, const std::array<ValueId, 3>& masks);

} // namespace pzsim::secrets
