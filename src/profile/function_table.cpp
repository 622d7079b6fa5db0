#include "profile/function_table.hpp"

#include <set>

namespace pzsim::profile {
namespace {

using Flow = InstructionTiming::Flow;

// A flat file may be mostly data.
constexpr uint64_t longest_scan = 1 << 20;

struct Targets {
    std::set<Address> called, local;
};

void scan(const MachineSpec& spec, const ElfImage::Code& code, AddressRange range, Targets& targets) {
    const ir::InstructionSet& set = spec.instructions;
    ir::Decoder decoder{set};
    const uint64_t end = std::min(range.end, range.begin + longest_scan);
    for (uint64_t pc = range.begin; pc < end;) {
        const std::span<const uint8_t> rest = code.bytes.subspan(pc - code.address);
        const uint32_t length = set.core().instruction_length(rest.front());
        if (pc + length > end) return;
        const ir::DecodedInstruction instruction = decoder.decode(set.word_of(rest.first(length)), Address(pc));
        pc += length;
        if (instruction.record == nullptr || instruction.record->timing < PZ_TIMING_BRANCH) continue;
        const InstructionTiming timing = spec.pipeline.timing_of(set, instruction);
        if (timing.flow == Flow::Branch) targets.local.insert(timing.target);
        if (!instruction.writes.contains(set.core().return_address)) continue;
        const Address after = Address(pc) + set.core().delay_slot_bytes;
        if (timing.flow == Flow::Jump && timing.target != after) targets.called.insert(timing.target);
        targets.local.insert(after);
    }
}

std::vector<const Symbol*> symbols_in(const ElfImage& image, AddressRange range) {
    std::vector<const Symbol*> symbols;
    for (uint64_t end = range.end; end > range.begin; end = symbols.back()->address) {
        const Symbol* symbol = image.code_symbol_at(Address(end - 1));
        if (symbol == nullptr || symbol->address < range.begin) break;
        symbols.push_back(symbol);
    }
    std::ranges::reverse(symbols);
    return symbols;
}

} // namespace

FunctionNames find_functions(const MachineSpec& spec, const ElfImage& image) {
    FunctionNames names{{0, ""}};
    const auto cut = [&](uint64_t at) {
        if (at < address_space_bytes) names.try_emplace(Address(at));
    };
    Targets targets;
    AddressSet unsized;
    std::vector<const Symbol*> labels;
    for (const ElfImage::Code& code : image.code()) {
        const auto whole = AddressRange::at(code.address, code.bytes.size());
        uint64_t covered = whole.begin;
        const auto scan_up_to = [&](uint64_t end) {
            if (covered >= end) return;
            scan(spec, code, {covered, end}, targets);
            unsized.insert({covered, end});
            covered = end;
        };
        cut(covered);
        cut(whole.end);
        for (const Symbol* symbol : symbols_in(image, whole)) {
            if (symbol->size == 0 && symbol->address < covered) continue;
            scan_up_to(symbol->address);
            if (symbol->size == 0) labels.push_back(symbol);
            if (symbol->size == 0) continue;
            names[symbol->address] = symbol->name;
            covered = std::max(covered, uint64_t{symbol->address} + symbol->size);
            cut(covered);
        }
        scan_up_to(whole.end);
    }
    for (const Address entry : targets.called)
        if (unsized.contains(AddressRange::at(entry, 1))) cut(entry);
    for (const Symbol* label : labels)
        if (names.contains(label->address) || !targets.local.contains(label->address))
            names[label->address] = label->name;
    return names;
}

} // namespace pzsim::profile
