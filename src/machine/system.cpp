#include "machine/system.hpp"

#include "machine/plugins/plugin_device.hpp"

namespace pzsim {

System::System(const MachineSpec& machine) : spec(machine) {
    hart.pipeline = spec.pipeline.reset();
    for (const MemorySpec& ram : spec.memories) memory.add_ram(ram.range);
    for (const auto& [record, range] : spec.devices.of_plugins)
        bus.add(std::string{"device."} + record->name, range, std::make_unique<PluginDevice>(*record, *this));
    for (const CoreSetting& setting : spec.core().settings) {
        const Setting& value = spec.settings.at("core." + std::string{setting.name});
        const auto& registers = spec.instructions.registers().registers();
        memory.write_state(std::ranges::find(registers, setting.name, &ir::RegisterInfo::name)->offset, 32,
                           setting.most == 1 ? std::get<bool>(value) : std::get<int64_t>(value));
    }
}

std::optional<uint64_t> System::load(Address address, unsigned bytes) {
    const auto range = AddressRange::at(address, bytes);
    if (!protection.allows(&Rights::readable, range)) return std::nullopt;
    if (const uint8_t* ram = memory.find(range)) return memory.read_guest(ram, bytes);
    const Bus::Slot* slot = bus.find(range);
    if (slot == nullptr) return std::nullopt;
    const auto offset = uint32_t(address - slot->range.begin);
    const uint64_t value = slot->device->read(offset, bytes, hart.cycles);
    if (loop_watch_.is_watching()) {
        const auto cure = slot->device->why_steady(offset, false);
        cure ? loop_watch_.note_steady_read(address, value, *cure) : loop_watch_.note_outside_world();
    }
    if (!end_access(*slot->device, false)) return std::nullopt;
    return value;
}

bool System::store(Address address, unsigned bytes, uint64_t value) {
    const auto range = AddressRange::at(address, bytes);
    if (!protection.allows(&Rights::writable, range)) return false;
    if (memory.find(range, true) != nullptr) {
        if (loop_watch_.is_watching()) loop_watch_.note_store(range);
        write_ram(address, bytes, value);
        if (htif && htif->notice_store(range, hart.cycles)) {
            loop_watch_.note_outside_world();
            next_event = 0;
        }
        return true;
    }
    const Bus::Slot* slot = bus.find(range);
    if (slot == nullptr) return false;
    const auto offset = uint32_t(address - slot->range.begin);
    slot->device->write(offset, bytes, value, hart.cycles);
    if (loop_watch_.is_watching() && !slot->device->why_steady(offset, true)) loop_watch_.note_outside_world();
    return end_access(*slot->device, true);
}

bool System::is_quiet(AddressRange range, bool is_store) const {
    if (memory.find(range) != nullptr)
        return !is_store || (memory.find(range, true) != nullptr && !memory.watched().overlaps(range) && !on_write);
    const Bus::Slot* slot = bus.find(range);
    return slot != nullptr && slot->device->is_self_contained() && !may_bring_event(*slot->device, is_store);
}

bool System::end_access(const Device& device, bool is_write) {
    if (hart.wait_states > 0 || may_bring_event(device, is_write)) next_event = 0;
    return !std::exchange(host.has_bus_error, false);
}

uint64_t System::service(pz_service which, std::span<const uint64_t, 4> arguments) {
    const uint64_t first = arguments[0];
    const auto from_outside = [&](uint64_t value) {
        loop_watch_.note_outside_world();
        return value;
    };
    switch (which) {
    case PZ_SERVICE_CYCLES: return from_outside(hart.cycles);
    case PZ_SERVICE_INSTRUCTIONS: return from_outside(hart.instructions);
    case PZ_SERVICE_TIME: return from_outside(bus.time(hart.cycles));
    case PZ_SERVICE_PEEK: return peek(Address(first));
    case PZ_SERVICE_LINUX_CALL: return from_outside(uint64_t(linux_calls.call(first, arguments.last<3>())));
    case PZ_SERVICE_SEMIHOSTING: return from_outside(semihosting.call(uint32_t(first), uint32_t(arguments[1])));
    case PZ_SERVICE_INTERRUPT_LINES:
        if (bus.next_event(UINT32_MAX, hart.cycles) != never || bus.awaits_input(UINT32_MAX, hart.cycles))
            loop_watch_.note_outside_world();
        return bus.interrupt_lines(hart.cycles);
    case PZ_SERVICE_AWAIT: return await(uint32_t(first));
    case PZ_SERVICE_POLL_AT: schedule(first); break;
    case PZ_SERVICE_IDLE: hart.idle = first != 0; break;
    case PZ_SERVICE_PRIVILEGE:
        protection.set_privilege(first != 0, arguments[1] != 0);
        guard.set_user_mode(arguments[2] != 0);
        break;
    case PZ_SERVICE_SET_TASK: return from_outside(guard.set_task(uint32_t(first)) ? 1 : 0);
    case PZ_SERVICE_SET_OWNER: return from_outside(guard.set_owner(uint32_t(first)) ? 1 : 0);
    case PZ_SERVICE_IN_DELAY_SLOT: return hart.pipeline.slot.is_open() ? 1 : 0;
    case PZ_SERVICE_PRINT: print(Stream::Output, std::string(1, char(first))); return from_outside(0);
    case PZ_SERVICE_READ_PMP: return protection.read(uint32_t(first));
    case PZ_SERVICE_WRITE_PMP:
        protection.write(uint32_t(first), uint32_t(arguments[1]), unsigned(arguments[2]));
        return from_outside(0);
    }
    return 0;
}

void System::schedule(uint64_t cycle) {
    scheduled_ = std::min(scheduled_, cycle);
    next_event = std::min(next_event, cycle);
}

uint32_t System::await(uint32_t lines) {
    awaited_lines_ = lines;
    if (lines == 0) return 0;
    const uint32_t high = bus.interrupt_lines(hart.cycles) & lines;
    schedule(bus.next_event(lines, hart.cycles));
    awaits_input_ = high == 0 && bus.awaits_input(lines, hart.cycles);
    return high;
}

void System::serve_events() {
    awaits_input_ = false;
    next_event = scheduled_ = htif ? htif->catch_up(hart.cycles) : never;
    loop_watch_.check();
    if (hart.cycles >= next_tidying_) {
        memory.use_large_pages();
        next_tidying_ = 4 * hart.cycles;
    }
    check_stops();
}

void System::plan_events() {
    if (awaits_input_) {
        // With nothing else to do or to wait for, no cycles pass while the host has no input.
        const bool only_waits = scheduled_ == never && is_waiting();
        if (only_waits) input.wait();
        schedule(hart.cycles + (only_waits ? 1 : ConsoleInput::retry_cycles));
    }
    next_event = std::min(next_event, loop_watch_.plan(scheduled_));
}

bool System::is_waiting() {
    const DelaySlot& slot = hart.pipeline.slot;
    return hart.idle || code.only_spins(code.at(hart.pc - (slot.is_open() ? spec.core().delay_slot_bytes : 0)));
}

void System::wake() {
    loop_watch_.note_outside_world();
    next_event = 0;
    if (end && end->reason == StopReason::Stuck) end.reset();
}

void System::check_stops() {
    if (!end && !stops.empty() && stops.contains(hart.pc)) end = Stop{StopReason::Reached};
}

std::string_view System::text_at(AddressRange range) const {
    return {reinterpret_cast<const char*>(memory.at(range)), range.size()};
}

void System::write_ram(Address address, unsigned bytes, uint64_t value) {
    memory.write_guest(memory.at(AddressRange::at(address, bytes)), bytes, value);
    changed(AddressRange::at(address, bytes));
}

void System::write_ram(Address address, std::string_view bytes) {
    std::copy(bytes.begin(), bytes.end(), memory.at(AddressRange::at(address, bytes.size())));
    changed(AddressRange::at(address, bytes.size()));
}

void System::changed(AddressRange range) {
    if (memory.watched().overlaps(range)) code.invalidate(range);
    if (on_write) on_write(range);
}

CallState System::call_state() const {
    CallState state{hart.pc};
    for (unsigned n = 0; n < spec.core().register_names.size(); ++n) state.registers.at(n) = general_register(n);
    return state;
}

uint32_t System::general_register(unsigned index) const {
    return uint32_t(memory.read_state(spec.instructions.registers()[index].offset, 32));
}

void System::set_general_register(unsigned index, uint32_t value) const {
    memory.write_state(spec.instructions.registers()[index].offset, 32, value);
}

void System::print(Stream stream, std::string_view text) const {
    if (const auto& sink = stream == Stream::Error ? console.error : console.output) sink(text);
}

size_t System::read_console(AddressRange buffer) {
    const size_t count = input.read({reinterpret_cast<char*>(memory.at(buffer)), buffer.size()});
    changed(AddressRange::at(buffer.begin, count));
    return count;
}

} // namespace pzsim
