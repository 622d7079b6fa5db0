#include "analysis/listing.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

// The code from one symbol up to the next: data and padding must not throw the next function out of step.
size_t bytes_before_next_symbol(const ElfImage& image, Address pc, size_t length) {
    for (size_t n = 1; n < length; ++n) {
        const Symbol* symbol = image.code_symbol_at(Address(pc + n));
        if (symbol != nullptr && symbol->address == pc + n) return n;
    }
    return length;
}

void list_section(const ir::InstructionSet& set, const ElfImage& image, const ElfImage::Code& code,
                  const std::function<void(std::string_view)>& line) {
    line(code.section.empty() ? fmt::format("segment at 0x{:08x}", code.address) : "section " + code.section);
    for (size_t offset = 0; offset < code.bytes.size();) {
        const auto pc = Address(code.address + offset);
        if (const Symbol* symbol = image.code_symbol_at(pc); symbol != nullptr && symbol->address == pc) {
            line("");
            line(fmt::format("{:08x} <{}>:", pc, symbol->name));
        }
        const size_t length = set.length_of(code.bytes[offset]);
        const size_t present = bytes_before_next_symbol(image, pc, std::min(length, code.bytes.size() - offset));
        const uint32_t word = set.word_of(code.bytes.subspan(offset, present));
        const uint32_t shown = set.core().is_big_endian ? word >> (32 - 8 * present) : word;
        line(fmt::format("{:8x}:  {:<8}  {}", pc, fmt::format("{:0{}x}", shown, 2 * present),
                         present == length ? set.disassemble(word, pc) : "(data)"));
        offset += present;
    }
}

} // namespace

void list_code(const MachineSpec& spec, const ElfImage& image, const std::function<void(std::string_view)>& line) {
    if (image.code().empty())
        throw Error{fmt::format("{}: nothing is marked as code; give the file as the linker wrote it", image.name())};
    for (const ElfImage::Code& code : image.code()) list_section(spec.instructions, image, code, line);
}

} // namespace pzsim
