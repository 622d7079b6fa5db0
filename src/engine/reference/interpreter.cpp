#include "engine/reference/interpreter.hpp"

#include "engine/reference/record_maker.hpp"
#include "ir/evaluate.hpp"

namespace pzsim {
namespace {

// An atomic update faults as a store, even where it can't read.
bool is_written_back(const ir::Program& program, const ir::MicroOp& load) {
    return std::ranges::any_of(program, [&](const ir::MicroOp& op) {
        return op.opcode == ir::Opcode::Store && op.input[0] == load.input[0] && op.immediate == load.immediate;
    });
}

} // namespace

Effects Interpreter::run(const ir::Program& program, std::array<uint32_t, 2> arguments) {
    using ir::Opcode;
    Effects effects;
    const auto trapped = [&](pz_trap kind, uint64_t detail) {
        effects.trap = Trap{kind, uint32_t(detail)};
        return effects;
    };
    const auto shadow_byte = [&](const ir::MicroOp& op, uint64_t base) {
        return system_.memory.shadow()->plane(op.plane()) + Address(base + op.immediate);
    };
    if (values_.size() < program.size()) values_.resize(program.size());
    uint64_t* const values = values_.data();
    uint64_t* result = values;
    for (const ir::MicroOp& op : program) {
        const auto input = [&](size_t n) { return values[op.input[n]]; };
        switch (op.opcode) {
        case Opcode::Constant: *result = op.immediate; break;
        case Opcode::Argument: *result = arguments[op.immediate]; break;
        case Opcode::Read: *result = system_.memory.read_state(op.immediate, op.bits); break;
        case Opcode::Write: system_.memory.write_state(op.immediate, op.bits, input(0)); break;
        case Opcode::Load:
        case Opcode::LoadSigned: {
            effects.accessed = Address(input(0) + op.immediate);
            const std::optional<uint64_t> loaded = system_.load(effects.accessed, op.bytes);
            if (!loaded)
                return trapped(is_written_back(program, op) ? PZ_TRAP_STORE_FAULT : PZ_TRAP_LOAD_FAULT,
                               effects.accessed);
            if (record != nullptr) note_access(*record, effects.accessed, op.bytes, *loaded, false);
            const unsigned unused = 32 - 8U * op.bytes;
            *result = op.opcode == Opcode::Load ? *loaded : uint32_t(int32_t(*loaded << unused) >> unused);
            break;
        }
        case Opcode::Store:
            effects.accessed = Address(input(0) + op.immediate);
            if (!system_.store(effects.accessed, op.bytes, input(1)))
                return trapped(PZ_TRAP_STORE_FAULT, effects.accessed);
            if (record != nullptr) note_access(*record, effects.accessed, op.bytes, input(1), true);
            break;
        case Opcode::JumpIf:
            effects.jumped = input(0) != 0;
            effects.target = Address(input(1));
            break;
        case Opcode::TrapIf:
            if (input(0) != 0) return trapped(pz_trap(op.immediate), input(1));
            break;
        case Opcode::LoadShadow: *result = system_.memory.read_guest(shadow_byte(op, input(0)), op.bytes); break;
        case Opcode::StoreShadow:
            if (system_.is_ram(AddressRange::at(Address(input(0) + op.immediate), op.bytes)))
                system_.memory.write_guest(shadow_byte(op, input(0)), op.bytes, input(1));
            break;
        case Opcode::Notice:
            if (input(0) != 0) system_.on_notice(uint8_t(op.immediate), uint32_t(input(1)), uint32_t(input(2)));
            break;
        case Opcode::Count: system_.memory.shadow()->counters()[op.immediate] += input(0) != 0 ? 1 : 0; break;
        case Opcode::Service:
            *result = system_.service(pz_service(op.immediate), std::array{input(0), input(1), input(2), input(3)});
            break;
        case Opcode::CallInput: call_inputs_[op.immediate] = input(0); break;
        case Opcode::Call:
            call_outputs_ = {};
            std::bit_cast<pz_callback>(uintptr_t(op.immediate))(call_inputs_.data(), call_outputs_.data());
            break;
        case Opcode::CallOutput: *result = call_outputs_[op.immediate]; break;
        default: *result = ir::evaluate(op, input(0), input(1), input(2));
        }
        ++result;
    }
    return effects;
}

} // namespace pzsim
