// An ELF executable, read through libelf and checked. A raw binary or Intel HEX stands in as one without symbols.
#pragma once

#include "machine/address_range.hpp"
#include "machine/flat_file.hpp"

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

    ElfImage(std::string name, std::string bytes, const Placement& placement = {});
    ElfImage(const ElfImage&) = delete;
    ElfImage& operator=(const ElfImage&) = delete;

    const std::string& name() const { return name_; }
    std::string_view file() const { return bytes_; }
    // A flat file names no core, and runs on any.
    bool is_flat() const { return !flat_.pieces.empty(); }
    const Core& core() const { return *core_; }
    // What the compiler recorded, or "".
    const std::string& recorded_isa() const { return recorded_isa_; }
    Address entry() const { return entry_; }
    const std::vector<Segment>& segments() const { return segments_; }
    // Where the segments lie once start-up code has moved them.
    const AddressSet& run_time_ranges() const { return run_time_ranges_; }
    // Without sections, these are the segments that may hold code, and data too.
    const std::vector<Code>& code() const { return code_; }
    bool has_code_sections() const { return has_code_sections_; }
    // By the symbol or, in a stripped file, the section of that name.
    std::optional<Address> tohost() const;

    bool is_code(Address address) const;
    // Null if there is none. A global symbol wins over local ones of the same name.
    const Symbol* find_symbol(std::string_view name) const;
    // Throws Error if there is none.
    const Symbol& symbol(std::string_view name) const;
    // The function or label that an address of code belongs to, or null.
    const Symbol* code_symbol_at(Address address) const;

private:
    Error refusal(std::string_view problem) const;
    void read_elf();
    void read_flat(std::optional<Address> load_address);
    void check_kind(Elf* elf);
    void read_segments(Elf* elf);
    void read_sections(Elf* elf);
    std::span<const uint8_t> file_bytes(uint64_t offset, uint64_t size) const;

    std::string name_;
    std::string bytes_;
    FlatFile flat_;
    const Core* core_ = nullptr;
    std::string recorded_isa_;
    AddressSet run_time_ranges_;
    bool has_code_sections_ = false;
    std::optional<Address> tohost_section_;
    Address entry_ = 0;
    std::vector<Segment> segments_;
    std::vector<Code> code_;
    std::vector<Symbol> symbols_;      // locals before globals, as in the file
    std::vector<Symbol> code_symbols_; // by address
};

} // namespace pzsim
