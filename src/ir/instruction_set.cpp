#include "ir/instruction_set.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>

#include <utility>

namespace pzsim::ir {

InstructionSet::InstructionSet(const Core& core, std::string_view isa, std::vector<const pz_extension*> extensions)
    : core_(core), isa_(isa), extensions_(std::move(extensions)), registers_(core) {
    for (size_t n = 0; n < extensions_.size(); ++n) add(n);
    for (unsigned n = 0; n < registers_.registers().size(); ++n)
        if (std::ranges::count(core.flag_registers, registers_[n].name) > 0) flag_registers_.insert(n);
}

void InstructionSet::add(size_t index) {
    const pz_extension& extension = *extensions_[index];
    if (extension.version != PZ_EXTENSION_VERSION) {
        throw Error{fmt::format("extension {} has interface version {} and pzsim has {}; rebuild it with these headers",
                                extension.name, extension.version, int{PZ_EXTENSION_VERSION})};
    }
    const size_t column = pattern_column(extension, core_);
    scopes_.push_back(registers_.add(extension));

    for (const pz_instruction& record : std::span{extension.instructions, extension.instruction_count}) {
        const char* pattern = record.patterns[column];
        if (pattern == nullptr) continue;
        const Encoding encoding{record, pattern};
        for (const Entry& earlier : entries_) {
            // Within an extension, a special case may stand before the general one.
            const uint32_t earlier_mask = earlier.encoding.fixed_mask();
            const bool is_special_case = earlier.extension == index && earlier_mask != encoding.fixed_mask() &&
                                         (encoding.fixed_mask() & ~earlier_mask) == 0;
            if (!earlier.encoding.overlaps(encoding) || is_special_case) continue;
            throw Error{fmt::format("the encoding of {} in {} ({}) clashes with {} in {} ({}); give one a free opcode",
                                    record.mnemonic, extension.name, pattern, earlier.encoding.record().mnemonic,
                                    extension_of(earlier).name, earlier.encoding.pattern())};
        }
        entries_.push_back({encoding, index});
    }
}

std::span<const RegisterMap::File> InstructionSet::own_files(const pz_extension& extension) const {
    return std::span{scopes_.at(size_t(std::ranges::find(extensions_, &extension) - extensions_.begin()))}.subspan(1);
}

uint32_t InstructionSet::word_of(std::span<const uint8_t> bytes) const {
    uint32_t word = 0;
    for (size_t n = 0; n < std::min<size_t>(bytes.size(), 4); ++n)
        word |= uint32_t{bytes[n]} << 8 * (core_.is_big_endian ? 3 - n : n);
    return word;
}

const InstructionSet::Entry* InstructionSet::find(uint32_t word) const {
    const uint32_t length = length_of(word);
    const auto entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.encoding.matches(word, length); });
    return entry == entries_.end() ? nullptr : &*entry;
}

template <class Describe>
Program InstructionSet::core_program(Describe describe) const {
    Recorder recorder{core_, registers_};
    uop::Builder builder{recorder.begin(core_scope())};
    describe(builder, recorder);
    const Ops program = recorder.finish(core_.name).program;
    return {program.begin(), program.end()};
}

Program InstructionSet::reset_program() const {
    return core_program([&](uop::Builder& b, Recorder&) { core_.reset(b, isa_); });
}

Program InstructionSet::poll_program() const {
    Program program = core_program([&](uop::Builder& b, Recorder&) { core_.poll(b); });
    // Its writes hold even if it raises an interrupt, so they move ahead of the trap.
    std::vector<MicroOp> traps;
    for (MicroOp& op : program)
        if (op.opcode == Opcode::TrapIf) traps.push_back(std::exchange(op, constant(0)));
    program.insert(program.end(), traps.begin(), traps.end());
    return program;
}

Program InstructionSet::trap_program(pz_trap trap) const {
    return core_program([&](uop::Builder& b, Recorder& recorder) {
        const uop::U32 pc = recorder.argument(0);
        core_.enter_trap(b, trap, pc, recorder.argument(1));
    });
}

Program InstructionSet::read_program(const RegisterView& view) const {
    return core_program([&](uop::Builder& b, Recorder&) { b.jump(view.read(b)); });
}

Program InstructionSet::read_program(uop::U32 (*read)(const uop::Builder&)) const {
    return core_program([&](uop::Builder& b, Recorder&) { b.jump(read(b)); });
}

Program InstructionSet::write_program(const RegisterView& view) const {
    return core_program([&](uop::Builder& b, Recorder& recorder) { view.write(b, recorder.argument(0)); });
}

std::string InstructionSet::disassemble(uint32_t word, uint32_t pc) const {
    const Entry* entry = find(word);
    if (entry == nullptr) return fmt::format("(unknown) 0x{:0{}x}", own_bits(word), 2 * length_of(word));
    const auto text_of = [&](const pz_operand& operand) -> std::string {
        const uint32_t value = entry->encoding.value(operand, word, pc);
        if (const char* name = operand.name == nullptr ? nullptr : operand.name(value)) return name;
        switch (operand.kind) {
        case PZ_OPERAND_REGISTER: {
            const RegisterMap::File& file = scopes_[entry->extension].at(operand.file);
            return value < file.count ? registers_[file.first + value].name : "?";
        }
        case PZ_OPERAND_UNSIGNED: return std::to_string(value);
        case PZ_OPERAND_SIGNED: return std::to_string(static_cast<int32_t>(value));
        default: return fmt::format("0x{:x}", value);
        }
    };
    return assembly_text(entry->encoding.record(), text_of);
}

} // namespace pzsim::ir
