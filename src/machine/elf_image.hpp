// An ELF executable, read through libelf and checked.
#pragma once

#include "machine/address_range.hpp"

#include <pzsim/core.hpp>
#include <pzsim/pzsim.hpp>

struct Elf;

namespace pzsim {

class ElfImage {
public:
    struct Segment {
        AddressRange range; // where it is loaded; what `bytes` does not fill is zero
        std::span<const uint8_t> bytes;
    };
    struct Code {
        std::string section;
        Address address; // where it runs
        std::span<const uint8_t> bytes;
    };

    ElfImage(std::string name, std::string bytes);
    ElfImage(const ElfImage&) = delete;
    ElfImage& operator=(const ElfImage&) = delete;

    const std::string& name() const { return name_; }
    std::string_view file() const { return bytes_; }
    const Core& core() const { return *core_; }
    Address entry() const { return entry_; }
    const std::vector<Segment>& segments() const { return segments_; }
    const std::vector<Code>& code() const { return code_; }

    bool is_code(Address address) const;
    // Null if there is none. A global symbol wins over local ones of the same name.
    const Symbol* find_symbol(std::string_view name) const;
    // Throws Error if there is none.
    const Symbol& symbol(std::string_view name) const;
    // The function or label that an address of code belongs to, or null.
    const Symbol* code_symbol_at(Address address) const;

private:
    Error refusal(std::string_view problem) const;
    void check_kind(Elf* elf);
    void read_segments(Elf* elf);
    void read_sections(Elf* elf);
    std::span<const uint8_t> file_bytes(uint64_t offset, uint64_t size) const;

    std::string name_;
    std::string bytes_;
    const Core* core_ = nullptr;
    Address entry_ = 0;
    std::vector<Segment> segments_;
    std::vector<Code> code_;
    std::vector<Symbol> symbols_;      // locals before globals, as in the file
    std::vector<Symbol> code_symbols_; // by address
};

} // namespace pzsim
