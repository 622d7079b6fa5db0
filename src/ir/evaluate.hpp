// What each computation means. The reference engine and constant folding both use this.
#pragma once

#include "ir/micro_op.hpp"

#include <bit>
#include <type_traits>

namespace pzsim::ir {

template <class Word>
constexpr uint64_t evaluate_as(Opcode opcode, uint64_t wide_a, uint64_t wide_b, uint64_t c) {
    using Signed = std::make_signed_t<Word>;
    __extension__ using Wide = unsigned __int128;
    constexpr unsigned bits = 8 * sizeof(Word);
    const auto a = static_cast<Word>(wide_a);
    const auto b = static_cast<Word>(wide_b);
    const auto count = static_cast<int>(b % bits);

    switch (opcode) {
    case Opcode::Add: return Word(a + b);
    case Opcode::Subtract: return Word(a - b);
    case Opcode::Multiply: return Word(a * b);
    case Opcode::MultiplyHigh: return Word(Wide{a} * b >> bits);
    case Opcode::AddWithCarry: return Word(a + b + c);
    case Opcode::CarryOut: return Word((Wide{a} + b + c) >> bits);
    case Opcode::DivideUnsigned: return b == 0 ? Word(-1) : a / b;
    case Opcode::DivideSigned: return b == 0 ? Word(-1) : Word(int64_t{Signed(a)} / Signed(b));
    case Opcode::RemainderUnsigned: return b == 0 ? a : a % b;
    case Opcode::RemainderSigned: return b == 0 ? a : Word(int64_t{Signed(a)} % Signed(b));
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::Xor: return a ^ b;
    case Opcode::ShiftLeft: return Word(a << count);
    case Opcode::ShiftRight: return a >> count;
    case Opcode::ShiftRightSigned: return Word(Signed(a) >> count);
    case Opcode::RotateRight: return std::rotr(a, count);
    case Opcode::Equal: return a == b;
    case Opcode::NotEqual: return a != b;
    case Opcode::LessUnsigned: return a < b;
    case Opcode::AtLeastUnsigned: return a >= b;
    case Opcode::LessSigned: return Signed(a) < Signed(b);
    case Opcode::AtLeastSigned: return Signed(a) >= Signed(b);
    case Opcode::Select: return c != 0 ? a : b;
    case Opcode::CountLeadingZeros: return static_cast<uint64_t>(std::countl_zero(a));
    case Opcode::SignExtend: return static_cast<uint64_t>(int64_t{static_cast<int32_t>(a)});
    case Opcode::Truncate: return static_cast<uint32_t>(a);
    default: return 0; // not a computation
    }
}

constexpr uint64_t evaluate(const MicroOp& op, uint64_t a, uint64_t b, uint64_t c) {
    return op.bits == 32 ? evaluate_as<uint32_t>(op.opcode, a, b, c) : evaluate_as<uint64_t>(op.opcode, a, b, c);
}

} // namespace pzsim::ir
