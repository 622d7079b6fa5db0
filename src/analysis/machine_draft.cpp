#include "analysis/machine_draft.hpp"

#include "analysis/known_values.hpp"
#include "machine/machine_spec.hpp"

#include <fmt/format.h>

#include <set>

namespace pzsim {
namespace {

constexpr uint64_t page = 4096;
// Pieces nearer than this are taken for one memory.
constexpr uint64_t widest_gap = 16 << 20;
constexpr uint64_t largest_heap = 128 << 20;
constexpr uint64_t lone_stack_bytes = 64 << 10;
constexpr size_t max_stubs = 256;
constexpr size_t max_listed_reads = 8;

AddressRange whole_pages(AddressRange range) {
    return {range.begin / page * page, std::min(address_space_bytes, (range.end + page - 1) / page * page)};
}

// What the code does with constants alone.
struct Sightings {
    std::optional<Address> stack_top;
    std::map<Address, bool> is_read; // by each address that is accessed
};

Sightings read_code(const ir::InstructionSet& set, const ElfImage& image) {
    Sightings seen;
    ir::Decoder decoder{set};
    const uint16_t stack_pointer = set.core().stack_pointer;
    for (const ElfImage::Code& code : image.code()) {
        KnownValues known{set};
        const Symbol* data = nullptr;
        bool is_in_slot = false;
        for (size_t at = 0; at + 4 <= code.bytes.size(); at += set.length_of(code.bytes[at])) {
            const uint32_t word = set.word_of(code.bytes.subspan(at));
            const ir::DecodedInstruction instruction = decoder.decode(word, Address(code.address + at));
            // Constant data often shares a section with code. It shows by lying outside every function, or by
            // holding what is no instruction.
            if (const Symbol* owner = image.code_symbol_at(instruction.pc)) {
                if (owner->size > 0 && instruction.record == nullptr) data = owner;
                if (owner == data || (owner->size > 0 && instruction.pc - owner->address >= owner->size)) continue;
            }
            for (const KnownValues::Access& access : known.follow(instruction.program))
                seen.is_read[access.address] |= !access.is_store;
            const pz_timing timing = instruction.record == nullptr ? PZ_TIMING_JUMP : instruction.record->timing;
            const bool jumps = timing == PZ_TIMING_JUMP || timing == PZ_TIMING_INDIRECT_JUMP;
            if (!std::exchange(is_in_slot, jumps && instruction.has_delay_slot) && (!jumps || is_in_slot)) continue;
            if (const auto top = known.get(stack_pointer); top && !seen.stack_top) seen.stack_top = Address(*top);
            known.forget_all();
        }
    }
    // Where start-up code loads it from memory, the link script's usual names tell.
    for (const std::string_view name : {"__stack", "_stack_top", "__stack_top", "_estack"})
        if (const Symbol* top = image.find_symbol(name); top != nullptr && !seen.stack_top)
            seen.stack_top = top->address;
    return seen;
}

std::vector<AddressRange> memories_of(const ElfImage& image, std::optional<Address> stack_top) {
    AddressSet used = image.run_time_ranges();
    for (const ElfImage::Segment& segment : image.segments()) used.insert(segment.range);
    if (stack_top && *stack_top > 0) {
        const uint64_t top = *stack_top;
        uint64_t bottom = top - std::min(top, lone_stack_bytes);
        for (const AddressRange& below : used.ranges())
            if (below.begin < top && below.end + largest_heap >= top) bottom = below.begin;
        used.insert({bottom, top});
    }
    std::vector<AddressRange> memories;
    for (const AddressRange& range : used.ranges()) {
        if (range.begin >= address_space_bytes) break;
        if (memories.empty() || range.begin >= memories.back().end + widest_gap) memories.push_back(whole_pages(range));
        memories.back().end = whole_pages(range).end;
    }
    return memories;
}

std::string table(std::string_view name, AddressRange range) {
    return fmt::format("\n[{}]\nbase = 0x{:08x}\nsize = \"{}KiB\"\n", name, range.begin, range.size() / 1024);
}

std::string stub_tables(const Sightings& seen, const AddressSet& taken) {
    std::map<uint64_t, std::vector<Address>> reads;
    for (const auto& [address, is_read] : seen.is_read) {
        // The first page stays empty, to catch null pointers.
        if (address < page || taken.overlaps(AddressRange::at(address, 1)) || reads.size() == max_stubs) continue;
        std::vector<Address>& in_page = reads[address / page * page];
        if (is_read && in_page.size() < max_listed_reads) in_page.push_back(address);
    }
    std::string text;
    for (const auto& [base, addresses] : reads) {
        text += table(fmt::format("stub.page_{:08x}", base), AddressRange::at(base, page)) + "value = 0";
        text += addresses.empty() ? "\n" : fmt::format(" # it reads {:#010x}\n", fmt::join(addresses, ", "));
    }
    return text;
}

} // namespace

std::string draft_machine_file(const ElfImage& image) {
    const Core& core = image.core();
    std::string text = "# Drafted from firmware. Check the memories and the clock against the chip's manual. A stub's\n"
                       "# words read as its value and ignore writes; a smaller stub may lie within a larger one.\n"
                       "format = 1\n\n[core]\n";
    std::string isa{core.usual_isa.empty() ? core.name : core.usual_isa};
    try {
        if (!core.extensions(image.recorded_isa()).empty()) isa = core.plain_isa(image.recorded_isa());
    } catch (const std::invalid_argument&) {
        text += "# The firmware was built with extensions that pzsim lacks.\n";
    }
    text += fmt::format("isa = \"{}\"\nclock_hz = 50_000_000\n", isa);

    const Sightings seen = read_code(ir::InstructionSet{core, isa, core.extensions(isa)}, image);
    const std::vector<AddressRange> memories = memories_of(image, seen.stack_top);
    // The main RAM is the one with the stack.
    auto ram = std::ranges::find_if(memories, [&](AddressRange range) {
        return seen.stack_top && range.begin < *seen.stack_top && *seen.stack_top <= range.end;
    });
    if (ram == memories.end()) --ram;
    AddressSet taken;
    for (const AddressRange& range : memories) {
        text += table(range == *ram ? "ram" : fmt::format("memory.at_{:08x}", range.begin), range);
        taken.insert(range);
    }

    const auto at_clint = seen.is_read.lower_bound(Address(usual_clint.begin));
    if (at_clint != seen.is_read.end() && at_clint->first < usual_clint.end && !taken.overlaps(usual_clint)) {
        text += "\n[clint]\nenabled = true\n";
        taken.insert(usual_clint);
    }
    return text + stub_tables(seen, taken);
}

} // namespace pzsim
