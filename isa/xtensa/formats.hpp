// The operand formats of Xtensa, and the semantics that its wide and narrow instructions share.
//
// Patterns follow the manual's little-endian fields: op2, op1, r, s, t, op0.
#pragma once

#include "aligned_access.hpp"

#include <pzsim/extension.hpp>

namespace pzsim::xtensa {

using namespace aligned;
using namespace uop;

inline constexpr Register a0 = general_register(0);

namespace format {

using operand::number;
using operand::reg;

constexpr pz_operand unsigned_i(const char* layout = nullptr, operand::Adjust adjust = nullptr) {
    return number('i', PZ_OPERAND_UNSIGNED, layout, adjust);
}
constexpr pz_operand signed_i(const char* layout = nullptr) {
    return number('i', PZ_OPERAND_SIGNED, layout);
}
// From 4 bytes on, whatever the instruction's length.
constexpr uint32_t relative(uint32_t offset, uint32_t pc) {
    return pc + 4 + offset;
}
inline constexpr pz_operand target = number('i', PZ_OPERAND_TARGET, nullptr, relative);

// Named for their operands in order.
inline constexpr Format none{"", {}};
inline constexpr Format a{"{a}", {reg('a')}};
inline constexpr Format i{"{i}", {unsigned_i()}};
inline constexpr Format da{"{d}, {a}", {reg('d'), reg('a')}};
inline constexpr Format dab{"{d}, {a}, {b}", {reg('d'), reg('a'), reg('b')}};

constexpr Format dai(pz_operand immediate) {
    return {"{d}, {a}, {i}", {reg('d'), reg('a'), immediate}};
}
constexpr Format di(pz_operand immediate) {
    return {"{d}, {i}", {reg('d'), immediate}};
}
constexpr Format ai(pz_operand immediate) {
    return {"{a}, {i}", {reg('a'), immediate}};
}
constexpr Format store(const char* layout) {
    return {"{b}, {a}, {i}", {reg('b'), reg('a'), unsigned_i(layout)}};
}

} // namespace format

struct Nothing {
    void operator()(Builder& /*unused*/, const Operands& /*unused*/) const {}
};

struct Illegal {
    void operator()(const Builder& b, const Operands& op) const { b.trap(PZ_TRAP_ILLEGAL_INSTRUCTION, op.word); }
};

// rd = (ra << Scale) OP rb
template <pz_op Op, uint32_t Scale = 0>
struct Combine {
    void operator()(Builder& b, const Operands& op) const {
        b.write(op.d, (b.read(op.a) << Scale).compute(Op, b.read(op.b).handle()));
    }
};

template <pz_op Op>
struct WithImmediate {
    void operator()(Builder& b, const Operands& op) const {
        const U32 source = b.read(op.a);
        b.write(op.d, source.compute(Op, source.operand(op.i)));
    }
};

struct MoveImmediate {
    void operator()(Builder& b, const Operands& op) const { b.write(op.d, op.i); }
};

// Compares with j, which is 0 in a format that lacks it.
template <pz_op Comparison>
struct BranchOnNumber {
    void operator()(Builder& b, const Operands& op) const {
        b.jump_if(b.read(op.a).compute(Comparison, b.u32(op.j).handle()), op.i);
    }
};

struct Return {
    void operator()(Builder& b, const Operands& /*unused*/) const { b.jump(b.read(a0)); }
};

} // namespace pzsim::xtensa
