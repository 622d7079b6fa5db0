#include "engine/jit/x86/op_emitter.hpp"

#include "engine/jit/x86/context.hpp"
#include "ir/simplify.hpp"
#include "machine/memory.hpp"

namespace pzsim::jit::x86 {
namespace {

using asmjit::x86::ptr;

bool is(const Operand& operand, const Gp& host) {
    return operand.isReg() && operand.id() == host.id();
}

bool mentions(const Operand& operand, const Gp& host) {
    if (!operand.isMem()) return is(operand, host);
    const Mem& memory = operand.as<Mem>();
    return memory.baseId() == host.id() || (memory.hasIndex() && memory.indexId() == host.id());
}

CondCode condition_of(Opcode comparison) {
    switch (comparison) {
    case Opcode::Equal: return CondCode::kE;
    case Opcode::NotEqual: return CondCode::kNE;
    case Opcode::LessUnsigned: return CondCode::kB;
    case Opcode::AtLeastUnsigned: return CondCode::kAE;
    case Opcode::LessSigned: return CondCode::kL;
    default: return CondCode::kGE;
    }
}

} // namespace

void OpEmitter::emit(size_t position) {
    const MicroOp& op = block_.ops[position];
    const ValuePlan& plan = block_.plans[position];
    switch (op.opcode) {
    case Opcode::Add: return add(op);
    case Opcode::Subtract: return arithmetic(Inst::kIdSub, op);
    case Opcode::Multiply: return multiply(op);
    case Opcode::MultiplyHigh: return multiply_high(op);
    case Opcode::AddWithCarry: return add_with_carry(op);
    case Opcode::CarryOut:
        if (op.input_count > 0) add_with_carry(op);
        if (!plan.stays_in_carry_flag) {
            const Gp result = registers_.define(32);
            a_.mov(result, 0);
            a_.setc(result.r8());
        }
        return;
    case Opcode::And: return bitwise_and(op);
    case Opcode::Or: return arithmetic(Inst::kIdOr, op);
    case Opcode::Xor: return arithmetic(Inst::kIdXor, op);
    case Opcode::ShiftLeft: return shift(op, Inst::kIdShl, Inst::kIdShlx);
    case Opcode::ShiftRight: return shift(op, Inst::kIdShr, Inst::kIdShrx);
    case Opcode::ShiftRightSigned: return shift(op, Inst::kIdSar, Inst::kIdSarx);
    case Opcode::RotateRight: return rotate(op);
    case Opcode::Select: return select(op);
    case Opcode::CountLeadingZeros: return unary(Inst::kIdLzcnt, op, op.bits, op.bits);
    case Opcode::SignExtend: return unary(Inst::kIdMovsxd, op, 32, 64);
    case Opcode::Truncate: return unary(Inst::kIdMov, op, 32, 32);
    case Opcode::Locate: return locate(op);
    case Opcode::Write: return registers_.write(Slot::of(op), op.input[0], plan.is_stored_at_once);
    case Opcode::ReadTable:
    case Opcode::Load:
    case Opcode::LoadShadow:
    case Opcode::LoadSigned: return load(op);
    case Opcode::WriteTable:
    case Opcode::Store:
    case Opcode::StoreShadow: return store(op);
    case Opcode::Count: return count(op);
    default: return ir::is_division(op.opcode) ? divide(op) : set_if(op);
    }
}

std::optional<uint64_t> OpEmitter::number(ValueId value) const {
    return ir::constant_value(block_.ops, value);
}

const MicroOp* OpEmitter::fused(ValueId value) const {
    return block_.plans[value].is_fused ? &block_.ops[value] : nullptr;
}

Mem OpEmitter::address(const MicroOp& access) {
    if (ir::is_table_access(access.opcode)) return table_entry(access);
    if (const MicroOp* sum = fused(access.input[0])) {
        const Gp table = registers_.in_register(sum->input[0]);
        return ptr(table, registers_.in_register(sum->input[1]), uint32_t(sum->immediate), access.offset(),
                   access.bytes);
    }
    const Gp index = registers_.in_register(access.input[0]);
    if (ir::is_memory_access(access.opcode)) return ptr(memory_base, index, 0, access.offset(), access.bytes);
    a_.mov(scratch, in_context(offsetof(Context, planes) + 8 * access.plane(), 8));
    return ptr(scratch, index, 0, access.offset(), access.bytes);
}

void OpEmitter::locate(const MicroOp& op) {
    const Gp address = registers_.in_register(op.input[0]);
    a_.lea(registers_.define(64), ptr(memory_base, address));
}

Mem OpEmitter::table_entry(const MicroOp& access) {
    const auto index = number(access.input[0]);
    const int32_t offset = int32_t(4 * (access.immediate + index.value_or(0))) - int32_t(Memory::header_bytes);
    return index ? ptr(memory_base, offset, 4)
                 : ptr(memory_base, registers_.in_register(access.input[0]), 2, offset, 4);
}

Operand OpEmitter::second_operand(const MicroOp& op) {
    const MicroOp* load = fused(op.input[1]);
    return load != nullptr ? Operand{address(*load)} : registers_.operand(op.input[1], op.bits);
}

void OpEmitter::move(const Gp& target, const Operand& source) {
    if (!is(source, target)) a_.emit(Inst::kIdMov, target, source);
}

OpEmitter::Comparison OpEmitter::prepare(const MicroOp& comparison) {
    const MicroOp* first = fused(comparison.input[0]);
    if (first != nullptr) {
        const bool tests_bits = first->opcode == Opcode::And;
        const ValueId second = (tests_bits ? *first : comparison).input[1];
        Operand right = registers_.operand(second, comparison.bits);
        if (right.isMem()) right = registers_.in_register(second, comparison.bits);
        const Operand left =
            tests_bits ? Operand{registers_.in_register(first->input[0], comparison.bits)} : address(*first);
        return {left, right, condition_of(comparison.opcode), tests_bits};
    }
    const Operand right = registers_.operand(comparison.input[1], comparison.bits);
    Operand left = registers_.operand(comparison.input[0], comparison.bits);
    if (left.isImm() || (left.isMem() && right.isMem()))
        left = registers_.in_register(comparison.input[0], comparison.bits);
    return {left, right, condition_of(comparison.opcode)};
}

void OpEmitter::compare(const Comparison& comparison) {
    const auto& [left, right, condition, tests_bits] = comparison;
    const bool is_with_zero = !tests_bits && left.isReg() && right.isImm() && right.as<Imm>().value() == 0;
    a_.emit(is_with_zero || tests_bits ? Inst::kIdTest : Inst::kIdCmp, left, is_with_zero ? left : right);
}

CondCode OpEmitter::test(ValueId bit) {
    const MicroOp* op = fused(bit);
    const Comparison comparison =
        op != nullptr ? prepare(*op) : Comparison{registers_.in_register(bit, 32), Imm{0}, CondCode::kNE};
    compare(comparison);
    return comparison.condition;
}

void OpEmitter::two_address(asmjit::InstId instruction, const MicroOp& op, const Gp& result, Operand first,
                            Operand second) {
    if (ir::is_commutative(op.opcode) && mentions(second, result) && !is(first, result)) std::swap(first, second);
    const Gp work = mentions(second, result) && !is(first, result) ? sized(scratch, op.bits) : result;
    move(work, first);
    a_.emit(instruction, work, second);
    move(result, work);
}

void OpEmitter::arithmetic(asmjit::InstId instruction, const MicroOp& op) {
    const Operand second = second_operand(op);
    const Operand first = registers_.operand(op.input[0], op.bits);
    two_address(instruction, op, registers_.define(op.bits), first, second);
}

void OpEmitter::add(const MicroOp& op) {
    const MicroOp* part = fused(op.input[1]);
    if (part != nullptr && part->opcode == Opcode::ShiftLeft) {
        const Gp index = registers_.in_register(part->input[0]);
        const Gp base = registers_.in_register(op.input[0]);
        a_.lea(registers_.define(op.bits), ptr(base, index, uint32_t(number(part->input[1]).value())));
        return;
    }
    if (part != nullptr && part->opcode == Opcode::LessUnsigned) {
        test(op.input[1]);
        const Operand first = registers_.operand(op.input[0], op.bits);
        return two_address(Inst::kIdAdc, op, registers_.define(op.bits), first, Imm{0});
    }
    const Operand second = second_operand(op);
    const Operand first = registers_.operand(op.input[0], op.bits);
    const Gp result = registers_.define(op.bits);
    if (!first.isReg() || second.isMem() || is(first, result) || is(second, result))
        return two_address(Inst::kIdAdd, op, result, first, second);
    const Gp base = first.as<Gp>().r64();
    a_.lea(result, second.isImm() ? ptr(base, second.as<Imm>().valueAs<int32_t>()) : ptr(base, second.as<Gp>().r64()));
}

// A CarryOut on its own sums in the scratch register.
void OpEmitter::add_with_carry(const MicroOp& op) {
    const ValueId carry = op.input[2];
    if (number(carry).value_or(0) != 0) a_.stc();
    if (!number(carry) && !block_.plans[carry].stays_in_carry_flag) a_.bt(registers_.in_register(carry, 32), 0);
    const Operand second = registers_.operand(op.input[1], op.bits);
    const Operand first = registers_.operand(op.input[0], op.bits);
    const Gp result = op.opcode == Opcode::CarryOut ? sized(scratch, op.bits) : registers_.define(op.bits);
    two_address(number(carry) == 0 ? Inst::kIdAdd : Inst::kIdAdc, op, result, first, second);
}

void OpEmitter::multiply(const MicroOp& op) {
    if (op.input_count == 0) return move(registers_.define(64), scratch);
    Operand second = second_operand(op);
    Operand first = registers_.operand(op.input[0], op.bits);
    if (first.isImm()) std::swap(first, second);
    const Gp result = registers_.define(op.bits);
    if (!second.isImm()) return two_address(Inst::kIdImul, op, result, first, second);
    a_.emit(Inst::kIdImul, result, first, second);
}

void OpEmitter::multiply_high(const MicroOp& op) {
    registers_.claim_rdx();
    const Gp second = registers_.in_register(op.input[1]);
    a_.load(reg::rdx, registers_.source(op.input[0]));
    const Gp result = registers_.define(64);
    a_.mulx(result, scratch, second);
}

void OpEmitter::divide(const MicroOp& op) {
    registers_.claim_rdx();
    const Gp divisor = registers_.in_register(op.input[1], 32);
    const Operand dividend = registers_.source(op.input[0]);
    const Gp result = registers_.define(32);
    const Label by_zero = a_.newLabel();
    const Label done = a_.newLabel();
    a_.load(scratch, dividend);
    a_.test(divisor, divisor);
    a_.short_().jz(by_zero);
    if (op.opcode == Opcode::DivideSigned || op.opcode == Opcode::RemainderSigned) {
        // x86 faults where the quotient overflows, so -1 is not divided by.
        const Label ordinary = a_.newLabel();
        a_.cmp(divisor, -1);
        a_.short_().jne(ordinary);
        a_.neg(reg::eax);
        a_.xor_(reg::edx, reg::edx);
        a_.short_().jmp(done);
        a_.bind(ordinary);
        a_.cdq();
        a_.idiv(divisor);
    } else {
        a_.xor_(reg::edx, reg::edx);
        a_.div(divisor);
    }
    a_.short_().jmp(done);
    a_.bind(by_zero);
    a_.mov(reg::edx, reg::eax);
    a_.mov(reg::eax, -1);
    a_.bind(done);
    a_.mov(result, op.opcode == Opcode::DivideSigned || op.opcode == Opcode::DivideUnsigned ? reg::eax : reg::edx);
}

void OpEmitter::bitwise_and(const MicroOp& op) {
    const uint64_t mask = number(op.input[1]).value_or(0);
    if (mask == UINT8_MAX || mask == UINT16_MAX) return unary(Inst::kIdMovzx, op, mask == UINT8_MAX ? 8 : 16, 32);
    mask == UINT32_MAX ? unary(Inst::kIdMov, op, 32, 32) : arithmetic(Inst::kIdAnd, op);
}

void OpEmitter::shift(const MicroOp& op, asmjit::InstId by_constant, asmjit::InstId by_register) {
    if (const auto count = number(op.input[1])) {
        const Operand first = registers_.operand(op.input[0], op.bits);
        return two_address(by_constant, op, registers_.define(op.bits), first, Imm{*count % op.bits});
    }
    const Gp count = registers_.in_register(op.input[1], op.bits);
    const Gp first = registers_.in_register(op.input[0], op.bits);
    a_.emit(by_register, registers_.define(op.bits), first, count);
}

void OpEmitter::rotate(const MicroOp& op) {
    const Gp first = registers_.in_register(op.input[0], op.bits);
    if (const auto count = number(op.input[1])) {
        a_.rorx(registers_.define(op.bits), first, *count % op.bits);
        return;
    }
    const Gp count = registers_.in_register(op.input[1], op.bits);
    const Gp result = registers_.define(op.bits);
    const Gp wrapped = sized(scratch, op.bits);
    a_.mov(wrapped, count);
    a_.neg(wrapped);
    a_.shlx(wrapped, first, wrapped);
    a_.shrx(result, first, count);
    a_.or_(result, wrapped);
}

void OpEmitter::set_if(const MicroOp& op) {
    const Comparison comparison = prepare(op);
    const Gp result = registers_.define(32);
    const Gp work = is(comparison.left, result) || is(comparison.right, result) ? Gp{scratch.r32()} : result;
    a_.xor_(work, work);
    compare(comparison);
    a_.set(comparison.condition, work.r8());
    move(result, work);
}

void OpEmitter::select(const MicroOp& op) {
    const CondCode condition = test(op.input[2]);
    const Gp if_set = registers_.in_register(op.input[0], op.bits);
    const Gp if_clear = registers_.in_register(op.input[1], op.bits);
    const Gp result = registers_.define(op.bits);
    if (is(if_set, result)) {
        a_.cmov(asmjit::x86::negateCond(condition), result, if_clear);
    } else {
        move(result, if_clear);
        a_.cmov(condition, result, if_set);
    }
}

void OpEmitter::unary(asmjit::InstId instruction, const MicroOp& op, unsigned source_bits, unsigned result_bits) {
    const Gp source = registers_.in_register(op.input[0], source_bits);
    a_.emit(instruction, registers_.define(result_bits), source);
}

bool OpEmitter::swaps_bytes(const MicroOp& access) const {
    return block_.is_big_endian && access.bytes > 1 && !ir::is_table_access(access.opcode);
}

void OpEmitter::load(const MicroOp& op) {
    const Mem source = address(op);
    const auto narrow = op.opcode == Opcode::LoadSigned ? Inst::kIdMovsx : Inst::kIdMovzx;
    const Gp result = registers_.define(op.bits);
    a_.emit(op.bytes < 4 ? narrow : swaps_bytes(op) ? Inst::kIdMovbe : Inst::kIdMov, result, source);
    if (op.bytes == 2 && swaps_bytes(op)) {
        a_.bswap(result);
        a_.emit(op.opcode == Opcode::LoadSigned ? Inst::kIdSar : Inst::kIdShr, result, Imm{16});
    }
}

void OpEmitter::store(const MicroOp& op) {
    if (swaps_bytes(op) && number(op.input[1]) != 0) {
        const Gp value = registers_.in_register(op.input[1], 8U * op.bytes);
        a_.movbe(address(op), value);
        return;
    }
    // The scratch register is taken by a shadow's address, so the value may not need it.
    Operand value = registers_.operand(op.input[1], op.bits);
    if (value.isMem()) value = registers_.in_register(op.input[1]);
    a_.store(address(op), value);
}

void OpEmitter::count(const MicroOp& op) {
    a_.cmp(registers_.in_register(op.input[0], 32), 1);
    a_.mov(scratch, in_context(offsetof(Context, counters), 8));
    a_.sbb(ptr(scratch, int32_t(8 * op.immediate), 8), -1);
}

} // namespace pzsim::jit::x86
