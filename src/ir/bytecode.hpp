// Micro-ops in the form that the interpreter runs. Operands name their place in memory, so most instructions need no
// ops to read or write registers and become a single one.
#pragma once

#include "ir/micro_op.hpp"
#include "ir/register_map.hpp"

namespace pzsim::ir {

// A place is an offset into a frame, which ends with the state block and has temporary values before it. A value takes
// 4 or 8 bytes there, by its width.
using Place = uint16_t;
constexpr uint32_t frame_bytes = 1 << 16;

// The interpreter keeps the numbers below this just before the state block, with 8 bytes each.
constexpr uint32_t kept_numbers = 32;
constexpr Place place_of_number(uint64_t number) {
    return Place(frame_bytes - state_bytes - 8 * (kept_numbers - number));
}

// Here Write copies its second input to its result, and a wide Truncate extends with zeros. A Call has its callback
// as its input. The last input of an access to a shadow is its plane, and that of a Load says whether it faults as a
// store: an atomic update does, even where it can't read.
struct ByteOp {
    static constexpr uint8_t wide = 1;
    static constexpr uint8_t with_number = 2; // `immediate` stands for the second input
    static constexpr unsigned forms = 4;
    static constexpr unsigned kinds = forms * (unsigned(Opcode::CallOutput) + 1);

    uint8_t kind; // forms * opcode, and those flags
    uint8_t bytes = 0;
    Place result = 0;
    std::array<Place, 4> input{};
    uint32_t immediate = 0;
};

constexpr unsigned result_bits(const MicroOp& op) {
    return is_comparison(op.opcode) || op.opcode == Opcode::CarryOut ? 32 : op.bits;
}

constexpr unsigned input_bits(const MicroOp& op, size_t input) {
    using enum Opcode;
    if (op.opcode == Store || op.opcode == StoreShadow) return input == 1 ? op.bits : 32;
    if (!is_computation(op.opcode)) return op.opcode == Write || op.opcode >= Service ? op.bits : 32;
    return input == 2 || op.opcode == SignExtend || op.opcode == Truncate ? 32 : op.bits;
}

using Bytecode = std::vector<ByteOp>;

class BytecodeCompiler {
public:
    // The result holds until the next call.
    const Bytecode& compile(Ops program);
    uint32_t lowest_place() const { return lowest_; }

private:
    struct Value {
        size_t last_use = 0;
        Place place = 0;
        bool is_temporary = false;
    };

    void add(Ops program, size_t position, bool writes_next);
    Place operand(Ops program, const MicroOp& op, size_t input);
    Place temporary_for(size_t position);
    void put(Place place, uint64_t number, unsigned bits);

    Bytecode code_;
    std::vector<Value> values_;
    std::vector<Place> free_;
    uint32_t lowest_ = 0;
};

} // namespace pzsim::ir
