// Micro-ops: straight-line code in which each op defines one value, named by the op's position.
//
// A 32-bit value is always held zero-extended, so it may feed a 64-bit op as it is.
#pragma once

#include <pzsim/extension.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace pzsim::ir {

using ValueId = uint16_t;

enum class Opcode : uint8_t {
    Add = PZ_ADD,
    Subtract = PZ_SUBTRACT,
    Multiply = PZ_MULTIPLY,
    MultiplyHigh = PZ_MULTIPLY_HIGH,
    AddWithCarry = PZ_ADD_WITH_CARRY,
    CarryOut = PZ_CARRY_OUT,
    DivideUnsigned = PZ_DIVIDE_UNSIGNED,
    DivideSigned = PZ_DIVIDE_SIGNED,
    RemainderUnsigned = PZ_REMAINDER_UNSIGNED,
    RemainderSigned = PZ_REMAINDER_SIGNED,
    And = PZ_AND,
    Or = PZ_OR,
    Xor = PZ_XOR,
    ShiftLeft = PZ_SHIFT_LEFT,
    ShiftRight = PZ_SHIFT_RIGHT,
    ShiftRightSigned = PZ_SHIFT_RIGHT_SIGNED,
    RotateRight = PZ_ROTATE_RIGHT,
    Equal = PZ_EQUAL,
    NotEqual = PZ_NOT_EQUAL,
    LessUnsigned = PZ_LESS_UNSIGNED,
    AtLeastUnsigned = PZ_AT_LEAST_UNSIGNED,
    LessSigned = PZ_LESS_SIGNED,
    AtLeastSigned = PZ_AT_LEAST_SIGNED,
    Select = PZ_SELECT,
    CountLeadingZeros = PZ_COUNT_LEADING_ZEROS,
    SignExtend = PZ_SIGN_EXTEND,
    Truncate = PZ_TRUNCATE,

    Constant,   // immediate
    Argument,   // the caller's argument number `immediate`
    Read,       // the state at byte offset `immediate`
    LoadShadow, // like Load but unchecked, from the plane() of ShadowMemory
    ReadTable,  // entry `immediate` + input 0 of the pipeline model's tables; only in the JIT's blocks
    Locate,     // the host's pointer to the address in input 0; only in the JIT's blocks
    Index,      // that pointer + (input 1 << immediate), as the address of an access
    // The ops from here on have effects.
    Write,       // input 0 to the state at byte offset `immediate`
    WriteTable,  // input 1 to the entry that ReadTable would read
    Load,        // `bytes` from input 0 + immediate
    LoadSigned,  // the same, sign-extended to 32 bits
    Store,       // input 1 to input 0 + immediate
    JumpIf,      // if input 0, to input 1
    TrapIf,      // if input 0, the pz_trap `immediate` with input 1 as its detail
    Notice,      // if input 0, tells an analysis the code `immediate` and inputs 1 and 2
    CheckRange,  // only in the JIT's blocks
    StoreShadow, // follows a Store to the same address
    Count,       // if input 0, adds 1 to ShadowMemory's counter `immediate`
    Service,     // the pz_service `immediate`
    // The ops from here on are for the interpreter alone.
    CallInput, // input 0 becomes input number `immediate` of the next Call
    Call,      // the pz_callback `immediate`
    CallOutput // output number `immediate` of the last Call
};

constexpr bool is_computation(Opcode opcode) {
    return opcode < Opcode::Constant;
}
constexpr bool has_effect(Opcode opcode) {
    return opcode >= Opcode::Write;
}
constexpr bool is_comparison(Opcode opcode) {
    return opcode >= Opcode::Equal && opcode <= Opcode::AtLeastSigned;
}
constexpr bool is_shift(Opcode opcode) {
    return opcode >= Opcode::ShiftLeft && opcode <= Opcode::RotateRight;
}
constexpr bool is_division(Opcode opcode) {
    return opcode >= Opcode::DivideUnsigned && opcode <= Opcode::RemainderSigned;
}
constexpr bool is_memory_access(Opcode opcode) {
    return opcode >= Opcode::Load && opcode <= Opcode::Store;
}
constexpr bool is_table_access(Opcode opcode) {
    return opcode == Opcode::ReadTable || opcode == Opcode::WriteTable;
}
constexpr bool may_leave(Opcode opcode) {
    return opcode >= Opcode::JumpIf && opcode <= Opcode::CheckRange;
}
constexpr bool is_commutative(Opcode opcode) {
    using enum Opcode;
    return opcode == Add || (opcode >= Multiply && opcode <= CarryOut) || (opcode >= And && opcode <= Xor) ||
           opcode == Equal || opcode == NotEqual;
}

struct MicroOp {
    Opcode opcode;
    uint8_t bits = 32; // the width at which it works
    uint8_t bytes = 0; // of a memory access
    uint8_t input_count = 0;
    std::array<ValueId, 4> input{};
    uint64_t immediate = 0;

    std::span<const ValueId> inputs() const { return {input.data(), input_count}; }
    std::span<ValueId> inputs() { return {input.data(), input_count}; }
    int32_t offset() const { return static_cast<int32_t>(immediate); }
    size_t plane() const { return immediate >> 32; }
    bool operator==(const MicroOp&) const = default;
};

constexpr MicroOp constant(uint64_t value) {
    return {.opcode = Opcode::Constant, .bits = uint8_t(value > UINT32_MAX ? 64 : 32), .immediate = value};
}

using Program = std::vector<MicroOp>;
// A program that lies elsewhere.
using Ops = std::span<const MicroOp>;

} // namespace pzsim::ir
