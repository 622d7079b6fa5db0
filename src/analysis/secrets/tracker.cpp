#include "analysis/secrets/tracker.hpp"

#include "analysis/secrets/mask_rules.hpp"

#include <fmt/core.h>

namespace pzsim::secrets {

Tracker::Tracker(System& system, std::function<std::vector<CodePlace>()> call_stack)
    : system_(system), call_stack_(std::move(call_stack)), shadow_(system.memory.add_shadow()) {
    for (const MemorySpec& memory : system.spec.memories)
        if (memory.is_local) tracking_.scratchpad = memory.range;
    tracking_.stack_pointer_offset = system.spec.instructions.registers()[system.spec.core().stack_pointer].offset;
    tracking_.time_depends_on_alignment =
        system.spec.pipeline.config().data_port.misaligned == DataPortConfig::Misaligned::Split;
    system.code.instrument = std::bind_front(&Tracker::instrument, this);
    system.on_notice = [this](uint8_t code, uint32_t first, uint32_t second) { notice(code, first, second); };
    system.on_write = [this](AddressRange range) { forget_overwritten(range); };
    system.code.invalidate({0, address_space_bytes});
}

void Tracker::instrument(const CachedInstruction& instruction, ir::Program& program) const {
    const auto known = sites_.find(instruction.pc);
    Site site = known == sites_.end() ? Site{} : known->second;
    site.time_depends_on_data =
        instruction.timing.operand_cycles != OperandCycles::None || instruction.timing.zero_cycles > 0;
    add_shadows(program, tracking_, site);

    // An instruction that is itself secret decides what runs.
    const auto bytes = [&](Plane plane) {
        return std::span{shadow_.plane(plane) + instruction.pc, instruction.length};
    };
    if (std::ranges::any_of(bytes(Mask), std::identity{})) {
        Writer w{program};
        const MicroOp leak{Opcode::Notice,           32, 0, 3, {w.constant(1), w.constant(bytes(Label)[0]), w.zero()},
                           uint8_t(LeakKind::Branch)};
        w.add(leak);
    }
    if (const auto mark = system_.spec.core().secret_mark(instruction.word)) {
        Writer w{program};
        const auto read = [&](uint16_t index) {
            return w.add({.opcode = Opcode::Read, .immediate = system_.spec.instructions.registers()[index].offset});
        };
        w.add({Opcode::Notice,
               32,
               0,
               3,
               {w.constant(1), read(mark->address), read(mark->size)},
               mark->is_secret ? MarkSecret : MarkPublic});
    }
}

void Tracker::notice(uint8_t code, uint32_t first, uint32_t second) {
    switch (code) {
    case SecretRead: return set(tracking_.awaits_first_read, false);
    case SecretAddress:
        sites_[system_.hart.pc].has_had_secret_address = true;
        return system_.code.invalidate(AddressRange::at(system_.hart.pc, 1));
    case StackLeavesZone: return look_for_residue();
    case MarkSecret: return mark_secret(AddressRange::at(first, second), name_of_mark(), false);
    case MarkPublic: return mark_public(AddressRange::at(first, second), false);
    default: record(LeakKind(code), first);
    }
}

void Tracker::record(LeakKind kind, uint32_t label, std::vector<std::string> registers) {
    const Address pc = system_.hart.pc;
    std::optional<uint32_t>& counter = sites_[pc].counters[size_t(kind)];
    if (!counter) {
        if (findings_.size() == ShadowMemory::counter_count) return;
        counter = uint32_t(findings_.size());
        const auto word = uint32_t(system_.service(PZ_SERVICE_PEEK, std::array<uint64_t, 4>{pc}));
        Finding finding{kind,          0,  system_.spec.instructions.disassemble(word, pc),
                        call_stack_(), {}, std::move(registers)};
        for (const Origin& origin : origins_)
            if (label == 0 ? origin.label == 0 : (label & origin.label * in_every_byte) != 0)
                finding.origins.push_back(origin.name);
        findings_.push_back(std::move(finding));
        system_.code.invalidate(AddressRange::at(pc, 1));
    }
    ++shadow_.counters()[*counter];
}

void Tracker::look_for_residue() {
    const Core& core = system_.spec.core();
    std::vector<std::string> registers;
    uint32_t labels = 0;
    for (unsigned index = 0; index < core.register_names.size(); ++index) {
        const ir::RegisterInfo& info = system_.spec.instructions.registers()[index];
        const auto label =
            uint32_t(system_.memory.read_state(info.offset - label_distance, 32)) & zone_labels * in_every_byte;
        if (index == core.stack_pointer || label == 0 ||
            system_.memory.read_state(info.offset - mask_distance, 32) == 0)
            continue;
        registers.push_back(info.name);
        labels |= label;
    }
    if (!registers.empty()) record(LeakKind::Residue, labels, std::move(registers));
}

std::vector<Finding> Tracker::findings() const {
    std::vector<Finding> result = findings_;
    for (size_t n = 0; n < result.size(); ++n) result[n].count = shadow_.counters()[n];
    return result;
}

const std::string& Tracker::name_of_mark() {
    std::string& name = mark_names_[system_.hart.pc];
    if (!name.empty()) return name;
    // The mark itself is inlined from the kit's header; the user's line is the one that called it.
    const std::vector<CodePlace> stack = call_stack_();
    const CodePlace& place = stack.size() > 1 && stack[0].function == "pz_secret" ? stack[1] : stack[0];
    const std::string line =
        place.file.empty() ? fmt::format("0x{:08x}", place.pc) : fmt::format("{}:{}", place.file, place.line);
    return name = fmt::format("pz_secret{}{} ({})", place.function.empty() ? "" : " in ", place.function, line);
}

// The first secret outside the zone has no label, so that a check of one secret needs no labels at all. The others
// have one of four bits for their kind, and share them from the fifth on.
uint8_t Tracker::label_for(const std::string& origin, bool is_in_zone) {
    size_t earlier = 0;
    for (const Origin& known : origins_) {
        if (((known.label & zone_labels) != 0) != is_in_zone) continue;
        if (known.name == origin) return known.label;
        ++earlier;
    }
    const auto label = uint8_t(is_in_zone ? 0x10 << earlier % 4 : earlier == 0 ? 0 : 1 << (earlier - 1) % 4);
    origins_.push_back({origin, label});
    if (label != 0) set(tracking_.has_labels, true);
    if (is_in_zone) set(tracking_.has_zone_secrets, true);
    return label;
}

void Tracker::mark_secret(AddressRange range, const std::string& origin, bool is_sticky) {
    if (!system_.memory.ram().overlaps(range)) return;
    const uint8_t label = label_for(origin, tracking_.scratchpad.overlaps(range));
    fill(Mask, range, UINT8_MAX);
    if (tracking_.has_labels) fill(Label, range, label);
    if (tracking_.has_declassified) fill(Declassified, range, 0);
    if (!is_sticky) return;
    fill(StickyMask, range, UINT8_MAX);
    fill(StickyLabel, range, label);
    set(tracking_.has_sticky, true);
}

void Tracker::mark_public(AddressRange range, bool is_sticky) {
    for (const Plane plane : {Mask, Label, StickyMask, StickyLabel}) fill(plane, range, 0);
    if (!is_sticky) return;
    fill(Declassified, range, UINT8_MAX);
    set(tracking_.has_declassified, true);
}

// What the host writes is public. After a store by the guest, its own shadow follows.
void Tracker::forget_overwritten(AddressRange range) const {
    std::copy_n(shadow_.plane(StickyMask) + range.begin, range.size(), shadow_.plane(Mask) + range.begin);
    if (tracking_.has_labels)
        std::copy_n(shadow_.plane(StickyLabel) + range.begin, range.size(), shadow_.plane(Label) + range.begin);
}

void Tracker::fill(Plane plane, AddressRange range, uint8_t byte) const {
    for (const AddressRange& ram : system_.memory.ram().ranges()) {
        if (!ram.overlaps(range)) continue;
        std::fill(shadow_.plane(plane) + std::max(ram.begin, range.begin),
                  shadow_.plane(plane) + std::min(ram.end, range.end), byte);
    }
}

void Tracker::set(bool& flag, bool value) {
    if (std::exchange(flag, value) != value) system_.code.invalidate({0, address_space_bytes});
}

} // namespace pzsim::secrets
