#include "machine/system.hpp"

namespace pzsim {

System::System(const MachineSpec& machine) : spec(machine) {
    hart.pipeline = spec.pipeline.reset();
    for (const MemorySpec& ram : spec.memories) memory.add_ram(ram.range);
    if (spec.clint) {
        auto clint = std::make_unique<Clint>(spec.clint->cycles_per_tick);
        clint_ = clint.get();
        devices_.push_back({spec.clint->range, std::move(clint)});
    }
}

const System::MappedDevice* System::device_at(AddressRange range) const {
    const auto found = std::ranges::find_if(devices_, [&](const MappedDevice& d) { return d.range.contains(range); });
    return found == devices_.end() ? nullptr : &*found;
}

std::optional<uint64_t> System::load(Address address, unsigned bytes) {
    const auto range = AddressRange::at(address, bytes);
    if (memory.ram().contains(range)) return read_ram(address, bytes);
    const MappedDevice* mapped = device_at(range);
    if (mapped == nullptr) return std::nullopt;
    return mapped->device->read(uint32_t(address - mapped->range.begin), bytes, hart.cycles);
}

bool System::store(Address address, unsigned bytes, uint64_t value) {
    const auto range = AddressRange::at(address, bytes);
    if (memory.ram().contains(range)) {
        write_ram(address, bytes, value);
        if (htif && range.overlaps(htif->mailbox())) {
            htif->notice_store(range, hart.cycles);
            next_event = 0;
        }
        return true;
    }
    const MappedDevice* mapped = device_at(range);
    if (mapped == nullptr) return false;
    mapped->device->write(uint32_t(address - mapped->range.begin), bytes, value, hart.cycles);
    next_event = 0;
    return true;
}

uint64_t System::service(pz_service which, std::span<const uint64_t, 4> arguments) {
    const uint64_t first = arguments[0];
    switch (which) {
    case PZ_SERVICE_CYCLES: return hart.cycles;
    case PZ_SERVICE_INSTRUCTIONS: return hart.instructions;
    case PZ_SERVICE_TIME: return clint_ == nullptr ? hart.cycles : clint_->time(hart.cycles);
    case PZ_SERVICE_PEEK: return peek(Address(first));
    case PZ_SERVICE_LINUX_CALL: return uint64_t(linux_calls.call(first, arguments.last<3>()));
    case PZ_SERVICE_SEMIHOSTING: return semihosting.call(uint32_t(first), uint32_t(arguments[1]));
    case PZ_SERVICE_INTERRUPT_LINES: {
        uint32_t lines = 0;
        for (const MappedDevice& mapped : devices_) lines |= mapped.device->interrupt_lines(hart.cycles);
        return lines;
    }
    case PZ_SERVICE_POLL_AT: next_event = std::min(next_event, first); break;
    case PZ_SERVICE_IDLE: hart.idle = first != 0; break;
    }
    return 0;
}

void System::serve_events() {
    if (htif && hart.cycles >= htif->next_event()) htif->serve();
    next_event = htif ? htif->next_event() : never;
    for (const MappedDevice& mapped : devices_)
        next_event = std::min(next_event, mapped.device->next_event(hart.cycles));
}

std::string_view System::text_at(AddressRange range) const {
    return {reinterpret_cast<const char*>(memory.host()) + range.begin, range.size()};
}

void System::write_ram(Address address, unsigned bytes, uint64_t value) {
    Memory::write(memory.host() + address, bytes, value);
    changed(AddressRange::at(address, bytes));
}

void System::write_ram(Address address, std::string_view bytes) {
    std::copy(bytes.begin(), bytes.end(), memory.host() + address);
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
    if (!console.input || buffer.size() == 0) return 0;
    const size_t count = console.input({reinterpret_cast<char*>(memory.host()) + buffer.begin, buffer.size()});
    changed(AddressRange::at(buffer.begin, count));
    return count;
}

std::optional<uint8_t> System::read_console() const {
    char letter = 0;
    if (!console.input || console.input({&letter, 1}) == 0) return std::nullopt;
    return uint8_t(letter);
}

} // namespace pzsim
