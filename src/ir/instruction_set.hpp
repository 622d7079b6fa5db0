// The instructions of one machine: a core and its extensions, ready to decode and disassemble.
#pragma once

#include "ir/encoding.hpp"
#include "ir/recorder.hpp"

namespace pzsim::ir {

class InstructionSet {
public:
    struct Entry {
        Encoding encoding;
        size_t extension;
    };

    // Throws Error if two encodings clash.
    InstructionSet(const Core& core, std::string_view isa, std::vector<const pz_extension*> extensions);

    const Core& core() const { return core_; }
    const std::string& isa() const { return isa_; }
    const RegisterMap& registers() const { return registers_; }
    const std::vector<Entry>& entries() const { return entries_; }
    const pz_extension& extension_of(const Entry& entry) const { return *extensions_[entry.extension]; }
    const RegisterMap::Scope& scope_of(const Entry& entry) const { return scopes_[entry.extension]; }
    const RegisterMap::Scope& core_scope() const { return scopes_.front(); }
    // The register files that one of the extensions declares.
    std::span<const RegisterMap::File> own_files(const pz_extension& extension) const;

    const RegisterSet& flag_registers() const { return flag_registers_; }

    // The first four bytes, or fewer, in the core's order.
    uint32_t word_of(std::span<const uint8_t> bytes) const;
    // `word` is that of the bytes at `pc`. Those past the instruction's end are ignored.
    uint32_t length_of(uint32_t word) const { return core_.instruction_length(static_cast<uint8_t>(word)); }
    uint32_t own_bits(uint32_t word) const { return word & UINT32_MAX >> (32 - 8 * length_of(word)); }
    const Entry* find(uint32_t word) const;
    std::string disassemble(uint32_t word, uint32_t pc) const;

    Program reset_program() const;
    Program poll_program() const;
    // Its arguments are the pc and the trap's detail.
    Program trap_program(pz_trap trap) const;
    // The first two jump to the register's value. The third takes the new one as its argument.
    Program read_program(const RegisterView& view) const;
    Program read_program(uop::U32 (*read)(const uop::Builder&)) const;
    Program write_program(const RegisterView& view) const;

private:
    void add(size_t extension);
    template <class Describe>
    Program core_program(Describe describe) const;

    const Core& core_;
    std::string isa_;
    std::vector<const pz_extension*> extensions_;
    RegisterMap registers_;
    std::vector<RegisterMap::Scope> scopes_;
    std::vector<Entry> entries_;
    RegisterSet flag_registers_;
};

} // namespace pzsim::ir
