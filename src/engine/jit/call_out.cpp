#include "engine/jit/call_out.hpp"

#include "machine/system.hpp"

namespace pzsim::jit {
namespace {

constexpr uint64_t refusal = UINT64_MAX;

ValueId add_call(Optimiser& optimiser, const MicroOp& op, CallOut call) {
    return optimiser.add({Opcode::Service, 64, 0, op.input_count, op.input, std::bit_cast<uint64_t>(call)});
}

void leave_if(Optimiser& optimiser, Opcode comparison, ValueId value, uint64_t number, size_t exit) {
    const ValueId condition = optimiser.add({comparison, 64, 0, 2, {value, optimiser.constant(number)}});
    if (optimiser.limit(condition) != 0) optimiser.add({Opcode::JumpIf, 32, 0, 1, {condition}, exit});
}

} // namespace

ValueId add_service(Optimiser& optimiser, const MicroOp& op, int32_t cycles, bool hands_over,
                    const std::function<size_t()>& exit) {
    if (!hands_over && op.immediate == PZ_SERVICE_POLL_AT) {
        leave_if(optimiser, Opcode::NotEqual, op.input[0], never, exit());
    } else if (!hands_over && op.immediate == PZ_SERVICE_PRIVILEGE) {
        leave_if(optimiser, Opcode::Equal, add_call(optimiser, op, {CallOut::SamePrivilege, 0, cycles}), refusal,
                 exit());
    } else {
        return add_call(optimiser, op, {CallOut::Service, uint16_t(op.immediate), cycles});
    }
    return optimiser.constant(0);
}

bool can_call_out(ir::Ops program) {
    const auto access = std::ranges::find_if(program, ir::is_memory_access, &MicroOp::opcode);
    return access->bytes <= 4 && std::ranges::count(program, Opcode::LoadShadow, &MicroOp::opcode) == 0 &&
           std::none_of(access + 1, program.end(), [](const MicroOp& op) { return op.opcode > Opcode::Write; });
}

ValueId add_called_access(Optimiser& optimiser, MicroOp access, int32_t cycles, size_t exit) {
    const auto compute = [&](Opcode opcode, ValueId value, uint64_t number) {
        return optimiser.add({opcode, 32, 0, 2, {value, optimiser.constant(number)}});
    };
    access.input[0] = compute(Opcode::Add, access.input[0], uint32_t(access.offset()));
    const CallOut call{access.opcode == Opcode::Store ? CallOut::Store : CallOut::Load, access.bytes, cycles};
    const ValueId result = add_call(optimiser, access, call);
    leave_if(optimiser, Opcode::Equal, result, refusal, exit);
    const ValueId loaded = optimiser.add({Opcode::Truncate, 32, 0, 1, {result}});
    const unsigned unused = access.opcode == Opcode::LoadSigned ? 32 - 8U * access.bytes : 0;
    return compute(Opcode::ShiftRightSigned, compute(Opcode::ShiftLeft, loaded, unused), unused);
}

uint64_t answer(System& system, CallOut call, std::span<const uint64_t, 4> arguments) {
    if (call.kind == CallOut::Service) return system.service(pz_service(call.detail), arguments);
    if (call.kind == CallOut::SamePrivilege) {
        const bool is_same = system.protection.has_privilege(arguments[0] != 0, arguments[1] != 0) &&
                             system.guard.is_user_mode() == (arguments[2] != 0);
        return is_same ? 0 : refusal;
    }
    const auto address = Address(arguments[0]);
    const bool is_store = call.kind == CallOut::Store;
    if (!system.is_quiet(AddressRange::at(address, call.detail), is_store)) return refusal;
    if (is_store) return system.store(address, call.detail, arguments[1]) ? 0 : refusal;
    return system.load(address, call.detail).value_or(refusal);
}

} // namespace pzsim::jit
