#include "machine/zone_guard.hpp"

#include "machine/checkpoint/archive.hpp"
#include "machine/system.hpp"

#include <fmt/core.h>

namespace pzsim {

using Policy = GuardSpec::Policy;

ZoneGuard::ZoneGuard(System& system) : system_(system), spec_(system.spec.guard) {}

bool ZoneGuard::set_task(uint32_t task) {
    if (is_user_) return false;
    if (task != task_ && spec_.policy == Policy::Erase) erase();
    if (task != task_ && spec_.policy == Policy::Partition) swap_registers(task);
    task_ = task;
    has_tasks_ = true;
    apply();
    return true;
}

bool ZoneGuard::set_owner(uint32_t task) {
    if (is_user_) return false;
    if (task != owner_ && spec_.policy == Policy::Exclusive) erase();
    owner_ = task;
    apply();
    return true;
}

void ZoneGuard::set_user_mode(bool is_user) {
    if (std::exchange(is_user_, is_user) != is_user) apply();
}

// The registers are open whenever any of the scratchpad is.
AddressRange ZoneGuard::open_range() const {
    switch (spec_.policy) {
    case Policy::Partition: return has_tasks_ ? spec_.partition_of(task_) : spec_.scratchpad;
    case Policy::Exclusive: return task_ == owner_ ? spec_.scratchpad : AddressRange{};
    case Policy::Privileged: return is_user_ ? AddressRange{} : spec_.scratchpad;
    default: return spec_.scratchpad;
    }
}

bool ZoneGuard::closes(AddressRange range) const {
    return spec_.scratchpad.overlaps(range) && !open_range().contains({std::max(range.begin, spec_.scratchpad.begin),
                                                                       std::min(range.end, spec_.scratchpad.end)});
}

void ZoneGuard::apply() const {
    if (spec_.policy == Policy::None) return;
    system_.protection.set_fence(spec_.scratchpad, open_range(), spec_.registers);
}

// The registers are cleared while the port writes the zeros.
void ZoneGuard::erase() {
    const std::string zeros(std::min<uint64_t>(spec_.scratchpad.size(), 1 << 16), '\0');
    for (uint64_t at = spec_.scratchpad.begin; at < spec_.scratchpad.end; at += zeros.size())
        system_.write_ram(Address(at), std::string_view{zeros}.substr(0, spec_.scratchpad.end - at));
    exchange_registers({});
    hold_port(8 * spec_.scratchpad.size());
}

// Each partition has a place for the registers behind the scratchpad's port, which no address reaches.
void ZoneGuard::swap_registers(uint32_t next_task) {
    const auto& registers = system_.spec.instructions.registers().registers();
    uint64_t bits = 0;
    for (unsigned n = 0; n < registers.size(); ++n) bits += spec_.registers.contains(n) ? registers[n].bits : 0;

    const bool saves = task_ < spec_.partitions;
    const bool restores = next_task < spec_.partitions;
    std::vector<uint64_t> old = exchange_registers(restores ? saved_registers_[next_task] : std::vector<uint64_t>{});
    if (saves) saved_registers_[task_] = std::move(old);
    for (const bool moves : {saves, restores})
        if (moves) hold_port(bits);
}

// No values stand for zeros. What an analysis knows about a register goes with it.
std::vector<uint64_t> ZoneGuard::exchange_registers(const std::vector<uint64_t>& values) const {
    const auto& registers = system_.spec.instructions.registers().registers();
    std::vector<uint64_t> old;
    for (unsigned n = 0; n < registers.size(); ++n) {
        if (!spec_.registers.contains(n)) continue;
        const ir::RegisterInfo& info = registers[n];
        for (uint32_t bank = 0; bank < ir::state_bytes; bank += ir::register_bank_bytes) {
            for (unsigned part = 0; part < info.parts(); ++part) {
                const uint32_t offset = info.offset - bank + 8 * part;
                old.push_back(system_.memory.read_state(offset, info.part_bits()));
                system_.memory.write_state(offset, info.part_bits(), values.empty() ? 0 : values[old.size() - 1]);
            }
        }
    }
    return old;
}

void ZoneGuard::hold_port(uint64_t bits) const {
    system_.hart.held_cycles += (bits + spec_.port_bits - 1) / spec_.port_bits;
    system_.next_event = 0;
}

void ZoneGuard::archive(const Archive& archive) {
    archive.number("task", task_);
    archive.number("owner", owner_);
    archive.number("has_tasks", has_tasks_);
    archive.number("is_user", is_user_);
    for (size_t n = 0; n < refusals_.size(); ++n) {
        const Archive saved = archive.under("refusal", n);
        auto kind = refusals_[n].text.empty() ? 0 : unsigned(refusals_[n].kind);
        saved.number("kind", kind, PZ_TRAP_COUNT - 1);
        refusals_[n].kind = pz_trap(kind);
        saved.number("detail", refusals_[n].detail);
        saved.text("text", refusals_[n].text);
    }
    for (uint32_t task = 0; spec_.policy == Policy::Partition && task < spec_.partitions; ++task)
        archive_registers(archive.under("partition", task), saved_registers_[task]);
    if (archive.is_restoring()) apply();
}

// The values are in the order of exchange_registers(). An analysis's banks are not saved.
void ZoneGuard::archive_registers(const Archive& archive, std::vector<uint64_t>& values) const {
    const auto& registers = system_.spec.instructions.registers().registers();
    size_t first = 0;
    for (unsigned n = 0; n < registers.size(); ++n) {
        if (!spec_.registers.contains(n)) continue;
        const size_t end = first + registers[n].parts() * (ir::state_bytes / ir::register_bank_bytes);
        values.resize(std::max(values.size(), end));
        archive.numbers(registers[n].name, std::span{values}.subspan(first, registers[n].parts()));
        first = end;
    }
}

void ZoneGuard::note_trap(pz_trap kind, uint32_t detail) {
    if (kind == PZ_TRAP_INTERRUPT || kind == PZ_TRAP_SYSTEM_CALL) return;
    refusals_[1] = std::exchange(refusals_[0], {kind, detail, describe(kind, detail)});
}

std::string ZoneGuard::explain(pz_trap kind, uint32_t detail) const {
    for (const Refusal& refusal : refusals_)
        if (refusal.kind == kind && refusal.detail == detail) return refusal.text;
    return "";
}

std::string ZoneGuard::why_closed() const {
    const AddressRange open = open_range();
    if (spec_.policy == Policy::Privileged)
        return "zone.guard=privileged keeps user mode out of the zone; have machine mode do this work";
    if (spec_.policy == Policy::Exclusive) {
        return fmt::format("task {} runs, and zone.guard=exclusive keeps the zone for task {}; hand it over with "
                           "zone_owner first",
                           task_, owner_);
    }
    if (open.size() == 0) {
        return fmt::format("zone.guard=partition has no partition for task {}; number the tasks from 0, or raise "
                           "zone.partitions from {}",
                           task_, spec_.partitions);
    }
    return fmt::format("zone.guard=partition gives task {} only 0x{:08x} to 0x{:08x}; keep its data there, and its "
                       "stack with pz_zone_call_on",
                       task_, open.begin, open.end - 1);
}

std::string ZoneGuard::describe(pz_trap kind, uint32_t detail) const {
    if (kind == PZ_TRAP_ILLEGAL_INSTRUCTION && (is_user_ || open_range() != spec_.scratchpad)) {
        ir::Decoder decoder{system_.spec.instructions};
        const ir::DecodedInstruction decoded = decoder.decode(detail, system_.hart.pc);
        if (open_range().size() == 0 && decoded.uses(spec_.registers))
            return fmt::format("{} uses the zone's registers, but {}", decoded.record->mnemonic, why_closed());
        const auto tells_guard = [](const ir::MicroOp& op) {
            return op.opcode == ir::Opcode::Service &&
                   (op.immediate == PZ_SERVICE_SET_TASK || op.immediate == PZ_SERVICE_SET_OWNER);
        };
        if (std::ranges::any_of(decoded.program, tells_guard))
            return fmt::format("{} is illegal in user mode; leave it to the scheduler", decoded.record->mnemonic);
    }
    const char* access = kind == PZ_TRAP_LOAD_FAULT    ? "a load from"
                         : kind == PZ_TRAP_STORE_FAULT ? "a store to"
                         : kind == PZ_TRAP_FETCH_FAULT ? "a jump to"
                                                       : nullptr;
    constexpr unsigned widest_access = 8;
    if (access == nullptr || !closes(AddressRange::at(detail, widest_access))) return "";
    return fmt::format("{} 0x{:08x} in the scratchpad, but {}", access, detail, why_closed());
}

} // namespace pzsim
