#include "ir/bytecode.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace pzsim::ir {
namespace {

constexpr uint32_t state_begin = frame_bytes - state_bytes;

// For an input that is not yet anywhere at the right width.
constexpr Place spare_place(size_t input) {
    return Place(place_of_number(0) - 8 * (input + 1));
}

constexpr uint8_t kind_of(Opcode opcode, unsigned bits, uint8_t flags = 0) {
    return uint8_t(ByteOp::forms * unsigned(opcode) + (bits == 64 ? ByteOp::wide : 0) + flags);
}

bool is_written_back(Ops program, const MicroOp& load) {
    return std::ranges::any_of(program, [&](const MicroOp& op) {
        return op.opcode == Opcode::Store && op.input[0] == load.input[0] && op.immediate == load.immediate;
    });
}

} // namespace

const Bytecode& BytecodeCompiler::compile(Ops program) {
    code_.clear();
    free_.clear();
    values_.assign(program.size(), {});
    lowest_ = spare_place(3);
    for (size_t n = 0; n < program.size(); ++n)
        for (const ValueId input : program[n].inputs()) values_[input].last_use = n;
    const auto first_change = size_t(
        std::ranges::find_if(
            program, [](const MicroOp& op) { return op.opcode == Opcode::Write || op.opcode == Opcode::Service; }) -
        program.begin());

    for (size_t n = 0; n < program.size(); ++n) {
        const MicroOp& op = program[n];
        if (op.opcode == Opcode::Read) {
            const auto slot = Place(state_begin + op.immediate);
            values_[n].place = slot;
            if (values_[n].last_use > first_change)
                code_.push_back({kind_of(Opcode::Write, op.bits), 0, temporary_for(n), {0, slot}});
        } else if (op.opcode != Opcode::Constant) {
            const bool writes_next = n + 1 == first_change && values_[n].last_use == first_change &&
                                     program[n + 1].opcode == Opcode::Write && program[n + 1].bits == result_bits(op);
            add(program, n, writes_next);
            n += writes_next ? 1 : 0;
        }
    }
    return code_;
}

void BytecodeCompiler::add(Ops program, size_t position, bool writes_next) {
    const MicroOp& op = program[position];
    ByteOp added{.kind = kind_of(op.opcode, op.bits), .bytes = op.bytes, .immediate = uint32_t(op.immediate)};
    const size_t first = op.opcode == Opcode::Write ? 1 : 0;
    const bool takes_number = is_computation(op.opcode) || op.opcode == Opcode::JumpIf || op.opcode == Opcode::Write;
    for (size_t n = 0; n < op.input_count; ++n) {
        const MicroOp& source = program[op.input[n]];
        if (takes_number && first + n == 1 && source.opcode == Opcode::Constant && source.immediate <= UINT32_MAX) {
            added.kind |= ByteOp::with_number;
            added.immediate = uint32_t(source.immediate);
        } else {
            added.input[first + n] = operand(program, op, n);
        }
    }
    if (op.opcode == Opcode::LoadShadow || op.opcode == Opcode::StoreShadow) added.input.back() = Place(op.plane());
    if (op.opcode == Opcode::Load || op.opcode == Opcode::LoadSigned)
        added.input.back() = is_written_back(program, op) ? 1 : 0;
    if (op.opcode == Opcode::Call) put(added.input[0] = spare_place(0), op.immediate, 64);

    for (const ValueId input : op.inputs())
        if (values_[input].last_use == position && std::exchange(values_[input].is_temporary, false))
            free_.push_back(values_[input].place);
    if (op.opcode == Opcode::Write || writes_next) {
        added.result = Place(state_begin + program[position + (writes_next ? 1 : 0)].immediate);
    } else {
        added.result = values_[position].last_use > position ? temporary_for(position) : spare_place(0);
    }
    code_.push_back(added);
}

Place BytecodeCompiler::operand(Ops program, const MicroOp& op, size_t input) {
    const MicroOp& source = program[op.input[input]];
    const Place place = values_[op.input[input]].place;
    const unsigned bits = input_bits(op, input);
    if (source.opcode == Opcode::Constant) {
        if (source.immediate < kept_numbers) return place_of_number(source.immediate);
        put(spare_place(input), source.immediate, bits);
    } else if (result_bits(source) < bits) {
        code_.push_back({kind_of(Opcode::Truncate, 64), 0, spare_place(input), {place}});
    } else {
        return place;
    }
    return spare_place(input);
}

Place BytecodeCompiler::temporary_for(size_t position) {
    if (free_.empty()) {
        if (lowest_ < 8) throw std::logic_error{"an instruction holds too many values at once"};
        free_.push_back(Place(lowest_ -= 8));
    }
    values_[position].is_temporary = true;
    values_[position].place = free_.back();
    free_.pop_back();
    return values_[position].place;
}

void BytecodeCompiler::put(Place place, uint64_t number, unsigned bits) {
    code_.push_back({kind_of(Opcode::Write, bits, ByteOp::with_number), 0, place, {}, uint32_t(number)});
    if (bits == 64 && number > UINT32_MAX) put(Place(place + 4), number >> 32, 32);
}

} // namespace pzsim::ir
