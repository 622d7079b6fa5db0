// The operand formats of RV32, and the semantics that its long and compressed instructions share.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::rv32 {

using namespace uop;

inline constexpr Register zero = general_register(0);
inline constexpr Register ra = general_register(1);
inline constexpr Register sp = general_register(2);

namespace format {

using operand::number;
using operand::reg;

constexpr pz_operand target(const char* layout) {
    return number('i', PZ_OPERAND_TARGET, layout, [](uint32_t offset, uint32_t pc) { return pc + offset; });
}
inline constexpr pz_operand signed_i = number('i', PZ_OPERAND_SIGNED);

inline constexpr Format none{"", {}};
inline constexpr Format r{"{d}, {a}, {b}", {reg('d'), reg('a'), reg('b')}};
inline constexpr Format unary{"{d}, {a}", {reg('d'), reg('a')}};
inline constexpr Format i{"{d}, {a}, {i}", {reg('d'), reg('a'), signed_i}};
inline constexpr Format shift{"{d}, {a}, {i}", {reg('d'), reg('a'), number('i', PZ_OPERAND_UNSIGNED)}};
inline constexpr Format load{"{d}, {i}({a})", {reg('d'), reg('a'), signed_i}};
inline constexpr Format store{"{b}, {i}({a})", {reg('b'), reg('a'), signed_i}};
inline constexpr Format branch{"{a}, {b}, {i}", {reg('a'), reg('b'), target("12|10:5|4:1|11")}};
inline constexpr Format jump{"{d}, {i}", {reg('d'), target("20|10:1|11|19:12")}};
inline constexpr Format upper{"{d}, {i}", {reg('d'), number('i', PZ_OPERAND_HEX)}};

} // namespace format

using Binary = U32 (*)(U32, U32);

template <pz_op Op>
U32 computed(U32 a, U32 b) {
    return a.compute(Op, b.handle());
}

template <pz_op Comparison>
U32 first_if(U32 a, U32 b) {
    return select(computed<Comparison>(a, b), a, b);
}

template <U32 (*Function)(U32)>
struct OfOne {
    void operator()(Builder& b, const Operands& op) const { b.write(op.d, Function(b.read(op.a))); }
};

// The second operand is rb or i: the one that a format lacks is 0.
template <Binary Function>
struct OfTwo {
    void operator()(Builder& b, const Operands& op) const {
        const U32 second = op.i != 0 ? b.u32(op.i) : b.read(op.b);
        b.write(op.d, Function(b.read(op.a), second));
    }
};

template <pz_op Op>
using OnRegisters = OfTwo<computed<Op>>;
template <pz_op Op>
using OnImmediate = OnRegisters<Op>;

template <uint32_t Bytes, bool Signed = false>
struct Load {
    void operator()(Builder& b, const Operands& op) const { b.write(op.d, b.load(b.read(op.a), op.i, Bytes, Signed)); }
};

template <uint32_t Bytes>
struct Store {
    void operator()(Builder& b, const Operands& op) const { b.store(b.read(op.a), op.i, Bytes, b.read(op.b)); }
};

// `Alignment` is that of instructions: 2 with the C extension, else 4.
template <uint32_t Alignment>
void jump_if(const Builder& b, Bit condition, U32 target) {
    if (Alignment == 4) b.trap_if(condition & (target & 2).differs(0), PZ_TRAP_MISALIGNED_FETCH, target);
    b.jump_if(condition, target);
}

template <uint32_t Alignment, pz_op Comparison>
struct Branch {
    void operator()(Builder& b, const Operands& op) const {
        jump_if<Alignment>(b, b.read(op.a).compute(Comparison, b.read(op.b).handle()), b.u32(op.i));
    }
};

template <uint32_t Alignment>
void jump_and_link(const Builder& b, const Operands& op, Register link, U32 target) {
    jump_if<Alignment>(b, b.u32(1), target & ~1U);
    b.write(link, op.pc + op.length);
}

inline void illegal(const Builder& b, const Operands& op) {
    b.trap(PZ_TRAP_ILLEGAL_INSTRUCTION, op.word);
}

} // namespace pzsim::rv32
