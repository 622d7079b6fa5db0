// The other side of the builder's function table: checks each call and records it as a micro-op.
#pragma once

#include "ir/micro_op.hpp"
#include "ir/register_map.hpp"

namespace pzsim::ir {

// Longer programs are refused.
constexpr size_t max_program_ops = 2048;

// Its Write ops come last, after everything that can trap.
struct Recording {
    Ops program;
    RegisterSet reads, writes;

    bool uses(const RegisterSet& registers) const { return reads.meets(registers) || writes.meets(registers); }
};

class Recorder {
public:
    Recorder(const Core& core, const RegisterMap& registers);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    const pz_builder* begin(const RegisterMap::Scope& scope);
    uop::U32 argument(unsigned number);
    // Throws Error, naming `subject`, if the builder was misused. The result holds until the next begin().
    Recording finish(std::string_view subject);

private:
    struct Handle {
        ValueId value;
        uint8_t bits;
    };

    pz_value constant(uint32_t bits, uint64_t value);
    pz_value read(pz_register source, uint32_t part);
    void write(pz_register target, uint32_t part, pz_value value);
    pz_value compute(pz_op op, pz_value a, pz_value b, pz_value c);
    pz_value load(pz_value base, int32_t offset, uint32_t bytes, bool sign_extend);
    void store(pz_value base, int32_t offset, uint32_t bytes, pz_value value);
    void jump_if(pz_value condition, pz_value target);
    void trap_if(pz_value condition, pz_trap trap, pz_value detail);
    pz_value service(pz_service service, const pz_value* arguments, size_t count);
    void call(pz_callback callback, const pz_value* inputs, size_t input_count, pz_value* outputs, size_t output_count);

    template <auto Method, class... Arguments>
    static auto forward(void* context, Arguments... arguments) {
        return (static_cast<Recorder*>(context)->*Method)(arguments...);
    }

    // The caller may be C code, so a misuse is noted here and thrown by finish().
    bool require(bool condition, const char* rule);
    // `bits` of 0 takes either width.
    Handle checked(pz_value value, unsigned bits = 0);
    unsigned register_number(pz_register reference, uint32_t part);
    uint8_t access_bits(uint32_t bytes);
    pz_value emit(const MicroOp& op, unsigned result_bits);

    const Core& core_;
    const RegisterMap& registers_;
    const RegisterMap::Scope* scope_ = nullptr;
    pz_builder table_;
    RegisterSet reads_, written_;
    Program program_, writes_;
    std::vector<Handle> handles_;
    bool has_jumped_ = false;
    const char* broken_rule_ = nullptr;
};

} // namespace pzsim::ir
