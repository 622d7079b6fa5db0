// The tie to asmjit, and the roles of the host's registers in translated code.
#pragma once

#include "engine/jit/region.hpp"
#include "ir/register_map.hpp"

#include <asmjit/x86.h>

namespace pzsim::jit::x86 {

namespace reg = asmjit::x86::regs;
using asmjit::Imm;
using asmjit::Label;
using asmjit::Operand;
using asmjit::x86::CondCode;
using asmjit::x86::Gp;
using asmjit::x86::Mem;
namespace Inst = asmjit::x86::Inst;

inline constexpr Gp scratch = reg::rax;     // never holds a value from one micro-op to the next
inline constexpr Gp memory_base = reg::rbx; // Memory::host()
inline constexpr Gp budget = reg::r15;      // the cycles that may still pass
// Stall counts are the 32-bit lanes of xmm0 and up, where adding to them takes nothing from the integer units.
constexpr size_t stall_vectors = Cost::lanes / 4;

using Lanes = std::array<int32_t, 4>;
inline Lanes lanes_of(const Cost& cost, size_t vector) {
    const int32_t* first = &cost.counts[4 * vector];
    return {first[0], first[1], first[2], first[3]};
}
inline bool has_any(Lanes lanes) {
    return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
}

// rdx comes last: no convention reaches it, since division, wide products and indirect jumps need it.
inline constexpr std::array<Gp, 12> allocatable{reg::rsi, reg::rdi, reg::rbp, reg::rcx, reg::r8,  reg::r9,
                                                reg::r10, reg::r11, reg::r12, reg::r13, reg::r14, reg::rdx};
constexpr uint8_t rdx_index = 11;

inline Gp sized(const Gp& wide, unsigned bits) {
    return bits == 64 ? Gp{wide.r64()} : bits == 32 ? Gp{wide.r32()} : bits == 16 ? Gp{wide.r16()} : Gp{wide.r8()};
}

inline Mem in_state(Slot slot) {
    return asmjit::x86::ptr(memory_base, int32_t(slot.offset) - int32_t(ir::state_bytes), slot.bits / 8U);
}

// Whether an instruction of that width can take the number as its operand.
inline bool fits_immediate(uint64_t number, unsigned bits) {
    return bits < 64 || int64_t(number) == int32_t(number);
}
inline Imm immediate(uint64_t number) {
    return Imm{int32_t(number)};
}

// Assembles for a given address. An instruction that asmjit refuses is a fault of the JIT, and throws.
class Assembler : public asmjit::x86::Assembler, private asmjit::ErrorHandler {
public:
    explicit Assembler(const uint8_t* address) {
        holder_.init(asmjit::Environment::host(), reinterpret_cast<uint64_t>(address));
        holder_.setErrorHandler(this);
        holder_.attach(this);
        addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
    }

    std::span<const uint8_t> bytes() const { return {bufferData(), offset()}; }
    const uint8_t* here() const { return reinterpret_cast<const uint8_t*>(holder_.baseAddress() + offset()); }

    // Copies a register, memory or a constant to a register, zero-extended. Like all moves here, it keeps the flags.
    void load(const Gp& target, const Operand& source) {
        if (source.isImm()) {
            const auto number = source.as<Imm>().valueAs<uint64_t>();
            mov(sized(target, number > UINT32_MAX ? 64 : 32), number);
        } else if (source.isMem()) {
            mov(sized(target, 8 * source.size()), source.as<Mem>());
        } else if (source.id() != target.id()) {
            mov(sized(target, 8 * source.size()), source.as<Gp>());
        }
    }
    void store(const Mem& target, const Operand& source) {
        const unsigned bits = 8 * target.size();
        if (source.isImm() && fits_immediate(source.as<Imm>().valueAs<uint64_t>(), bits)) {
            mov(target, bits < 32 ? Imm{source.as<Imm>().value() & ((1 << bits) - 1)}
                                  : immediate(source.as<Imm>().valueAs<uint64_t>()));
            return;
        }
        if (!source.isReg()) load(scratch, source);
        mov(target, sized(source.isReg() ? source.as<Gp>() : scratch, bits));
    }

private:
    void handleError(asmjit::Error /*unused*/, const char* message, asmjit::BaseEmitter* /*unused*/) override {
        throw std::logic_error{std::string{"the JIT made a wrong instruction; use --engine reference: "} + message};
    }

    asmjit::CodeHolder holder_;
};

} // namespace pzsim::jit::x86
