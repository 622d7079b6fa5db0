#include "ir/recorder.hpp"

#include "ir/simplify.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>

#include <bit>

namespace pzsim::ir {

Recorder::Recorder(const Core& core, const RegisterMap& registers)
    : core_(core), registers_(registers), table_{PZ_EXTENSION_VERSION,         this,
                                                 forward<&Recorder::constant>, forward<&Recorder::read>,
                                                 forward<&Recorder::write>,    forward<&Recorder::compute>,
                                                 forward<&Recorder::load>,     forward<&Recorder::store>,
                                                 forward<&Recorder::jump_if>,  forward<&Recorder::trap_if>,
                                                 forward<&Recorder::service>,  forward<&Recorder::call>} {}

const pz_builder* Recorder::begin(const RegisterMap::Scope& scope) {
    scope_ = &scope;
    reads_ = written_ = {};
    program_.clear();
    writes_.clear();
    handles_.clear();
    has_jumped_ = false;
    broken_rule_ = nullptr;
    constant(32, 0); // handle 0, which stands in for a wrong one
    return &table_;
}

uop::U32 Recorder::argument(unsigned number) {
    return {&table_, emit({.opcode = Opcode::Argument, .immediate = number}, 32)};
}

Recording Recorder::finish(std::string_view subject) {
    require(program_.size() + writes_.size() <= max_program_ops, "an instruction has at most 2048 micro-ops");
    if (broken_rule_ != nullptr)
        throw Error{fmt::format("the semantics of {} break a rule of the builder: {}", subject, broken_rule_)};
    for (const MicroOp& write : writes_) program_.push_back(write);
    remove_dead_ops(program_);
    return {program_, reads_, written_};
}

pz_value Recorder::constant(uint32_t bits, uint64_t value) {
    require(bits == 64 || (bits == 32 && value <= UINT32_MAX), "a constant has 32 or 64 bits");
    return emit(ir::constant(value), bits);
}

pz_value Recorder::read(pz_register source, uint32_t part) {
    const unsigned number = register_number(source, part);
    if (number == core_.zero_register) return constant(32, 0);
    reads_.insert(number);
    const RegisterInfo& info = registers_[number];
    return emit({.opcode = Opcode::Read, .bits = info.part_bits(), .immediate = info.offset + 8 * part},
                info.part_bits());
}

void Recorder::write(pz_register target, uint32_t part, pz_value value) {
    const unsigned number = register_number(target, part);
    if (number == core_.zero_register) return;
    written_.insert(number);
    const RegisterInfo& info = registers_[number];
    writes_.push_back(
        {Opcode::Write, info.part_bits(), 0, 1, {checked(value, info.part_bits()).value}, info.offset + 8 * part});
}

pz_value Recorder::compute(pz_op op, pz_value a, pz_value b, pz_value c) {
    if (!require(op >= PZ_ADD && op <= PZ_TRUNCATE, "an op is one of pz_op")) return 0;
    const auto opcode = static_cast<Opcode>(op);
    if (op == PZ_ZERO_EXTEND) {
        handles_.push_back({checked(a, 32).value, 64});
        return static_cast<pz_value>(handles_.size() - 1);
    }
    if (op == PZ_SIGN_EXTEND) return emit({opcode, 64, 0, 1, {checked(a, 32).value}}, 64);
    if (op == PZ_TRUNCATE) return emit({opcode, 32, 0, 1, {checked(a, 64).value}}, 32);

    const Handle first = checked(a, is_division(opcode) ? 32 : op == PZ_MULTIPLY_HIGH ? 64 : 0);
    MicroOp result{opcode, first.bits, 0, 1, {first.value}};
    if (op != PZ_COUNT_LEADING_ZEROS)
        result.input[result.input_count++] = checked(b, is_shift(opcode) ? 0 : first.bits).value;
    if (op == PZ_ADD_WITH_CARRY || op == PZ_CARRY_OUT || op == PZ_SELECT)
        result.input[result.input_count++] = checked(c, 32).value;
    return emit(result, is_comparison(opcode) || op == PZ_CARRY_OUT ? 32 : first.bits);
}

pz_value Recorder::load(pz_value base, int32_t offset, uint32_t bytes, bool sign_extend) {
    const Opcode opcode = sign_extend && bytes < 4 ? Opcode::LoadSigned : Opcode::Load;
    const uint8_t bits = access_bits(bytes);
    return emit({opcode, bits, uint8_t(bytes), 1, {checked(base, 32).value}, uint32_t(offset)}, bits);
}

void Recorder::store(pz_value base, int32_t offset, uint32_t bytes, pz_value value) {
    const uint8_t bits = access_bits(bytes);
    emit({Opcode::Store,
          bits,
          uint8_t(bytes),
          2,
          {checked(base, 32).value, checked(value, bits).value},
          uint32_t(offset)},
         32);
}

void Recorder::jump_if(pz_value condition, pz_value target) {
    require(!has_jumped_, "an instruction jumps at most once");
    has_jumped_ = true;
    emit({Opcode::JumpIf, 32, 0, 2, {checked(condition, 32).value, checked(target, 32).value}}, 32);
}

void Recorder::trap_if(pz_value condition, pz_trap trap, pz_value detail) {
    require(trap >= 0 && trap < PZ_TRAP_COUNT, "a trap is one of pz_trap");
    const ValueId test = checked(condition, 32).value;
    if (constant_value(program_, test) == 0) return;
    emit({Opcode::TrapIf, 32, 0, 2, {test, checked(detail, 32).value}, uint64_t(trap)}, 32);
}

pz_value Recorder::service(pz_service service, const pz_value* arguments, size_t count) {
    if (!require(count <= PZ_MAX_SERVICE_ARGUMENTS, "a service takes at most four arguments")) return 0;
    MicroOp op{Opcode::Service, 64, 0, uint8_t(count), {}, uint64_t(service)};
    for (size_t n = 0; n < count; ++n) op.input[n] = checked(arguments[n]).value;
    return emit(op, 64);
}

void Recorder::call(pz_callback callback, const pz_value* inputs, size_t input_count, pz_value* outputs,
                    size_t output_count) {
    require(callback != nullptr, "a call names a function");
    require(std::max(input_count, output_count) <= PZ_MAX_CALLBACK_VALUES, "a call has at most 16 inputs and outputs");
    for (size_t n = 0; n < input_count; ++n) emit({Opcode::CallInput, 64, 0, 1, {checked(inputs[n]).value}, n}, 64);
    emit({.opcode = Opcode::Call, .immediate = std::bit_cast<uintptr_t>(callback)}, 64);
    for (size_t n = 0; n < output_count; ++n)
        outputs[n] = emit({.opcode = Opcode::CallOutput, .bits = 64, .immediate = n}, 64);
}

inline bool Recorder::require(bool condition, const char* rule) {
    if (!condition && broken_rule_ == nullptr) broken_rule_ = rule;
    return condition;
}

inline Recorder::Handle Recorder::checked(pz_value value, unsigned bits) {
    if (!require(value < handles_.size(), "a value comes from this builder")) return handles_[0];
    require(bits == 0 || handles_[value].bits == bits, "a value has the width that its place asks for");
    return handles_[value];
}

inline unsigned Recorder::register_number(pz_register reference, uint32_t part) {
    if (!require(reference.file < scope_->size() && reference.index < (*scope_)[reference.file].count,
                 "a register lies in one of the extension's files"))
        return 0;
    const unsigned number = (*scope_)[reference.file].first + reference.index;
    require(part < registers_[number].parts(), "a part lies within its register");
    return number;
}

uint8_t Recorder::access_bits(uint32_t bytes) {
    require(bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8, "an access has 1, 2, 4 or 8 bytes");
    return bytes == 8 ? 64 : 32;
}

[[gnu::always_inline]] inline pz_value Recorder::emit(const MicroOp& op, unsigned result_bits) {
    handles_.push_back({append(program_, op), static_cast<uint8_t>(result_bits)});
    return static_cast<pz_value>(handles_.size() - 1);
}

} // namespace pzsim::ir
