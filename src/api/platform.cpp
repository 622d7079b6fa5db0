// What a host puts around the core: its devices, its memory and its interrupts.
#include "api/machine_parts.hpp"

namespace pzsim {
namespace {

class CallbackDevice final : public Device {
public:
    CallbackDevice(System& system, std::shared_ptr<const HostDevice> device)
        : system_(system), device_(std::move(device)) {}

    uint64_t read(uint32_t offset, unsigned bytes, uint64_t now) override { return serve(offset, bytes, 0, 0, now); }
    void write(uint32_t offset, unsigned bytes, uint64_t value, uint64_t now) override {
        serve(offset, bytes, 1, value, now);
    }
    uint32_t interrupt_lines(uint64_t now) const override {
        return device_->interrupt_lines ? device_->interrupt_lines(now) & system_.spec.core().interrupt_lines : 0;
    }
    uint64_t next_event(uint32_t /*lines*/, uint64_t now) const override {
        return device_->next_event ? std::max(now + 1, device_->next_event(now)) : never;
    }

private:
    // The instruction is half done, so an exception has to wait until the engine has returned.
    uint64_t serve(uint32_t offset, unsigned bytes, uint32_t is_write, uint64_t value, uint64_t now) {
        const uint64_t lanes = UINT64_MAX >> (64 - 8 * bytes);
        BusAccess access{now, device_->base + offset, offset, bytes, is_write, value & lanes, 0, 0, 0};
        try {
            device_->access(access);
        } catch (...) {
            system_.host.failure = std::current_exception();
            access.wait_states = 0;
            access.is_error = access.ends_slice = 1;
        }
        system_.hart.wait_states += access.wait_states;
        system_.host.has_bus_error = access.is_error != 0;
        if (access.ends_slice != 0) system_.pause(StopReason::SliceEnded);
        return access.value & lanes;
    }

    System& system_;
    std::shared_ptr<const HostDevice> device_;
};

std::string range_text(AddressRange range) {
    return fmt::format("0x{:08x} to 0x{:08x}", range.begin, range.end - 1);
}

AddressRange checked_range(Address base, uint64_t size) {
    if (size > 0 && size <= address_space_bytes - base) return AddressRange::at(base, size);
    throw Error{fmt::format("{} bytes at 0x{:08x} are no range of addresses; give from 1 to {}", size, base,
                            address_space_bytes - base)};
}

void check_free(const System& system, std::string_view what, AddressRange range) {
    const auto check = [&](std::string_view other_name, AddressRange other) {
        if (!other.overlaps(range)) return;
        throw Error{fmt::format("{} ({}) overlaps {} ({}); move it, or unmap that first", what, range_text(range),
                                other_name, range_text(other))};
    };
    for (const Memory::Loan& loan : system.memory.loans()) check("mapped memory", loan.range);
    for (const AddressRange& ram : system.memory.ram().ranges()) check("RAM", ram);
    for (const Bus::Slot& slot : system.bus.slots())
        if (!slot.fills_gaps) check("the device " + slot.name, slot.range);
}

HostDevice from_c(const pzsim_device& from) {
    if (from.struct_size != sizeof from)
        throw Error{"a device has the wrong struct_size; set it to sizeof(pzsim_device), with this pzsim's headers"};
    const std::shared_ptr<void> context{from.context, from.destroy != nullptr ? from.destroy : +[](void*) {}};
    HostDevice device{from.name != nullptr ? from.name : "", from.base, from.size};
    device.fills_gaps = from.fills_gaps != 0;
    const auto bind = [&](auto& target, auto* function) {
        if (function != nullptr) target = [=](auto... arguments) { return function(context.get(), arguments...); };
    };
    bind(device.interrupt_lines, from.interrupt_lines);
    bind(device.next_event, from.next_event);
    bind(device.reset, from.reset);
    if (from.access != nullptr) device.access = [=](BusAccess& access) { from.access(context.get(), &access); };
    if (from.save != nullptr) {
        device.save = [=] {
            const void* bytes = nullptr;
            const size_t size = from.save(context.get(), &bytes);
            return std::vector<uint8_t>(static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + size);
        };
    }
    if (from.restore != nullptr) {
        device.restore = [=, name = device.name](std::span<const uint8_t> bytes) {
            if (from.restore(context.get(), bytes.data(), bytes.size()) != 0)
                throw Error{fmt::format("the device {} refused its saved state; use the version that saved it", name)};
        };
    }
    return device;
}

} // namespace

void Machine::map_device(HostDevice device) {
    parts_->check_not_running("map_device");
    System& system = parts_->system;
    const AddressRange range = checked_range(device.base, device.size);
    if (device.name.empty() || !device.access)
        throw Error{"a device needs a name and an access function; give it both"};
    if (std::ranges::count(system.bus.slots(), device.name, &Bus::Slot::name) > 0)
        throw Error{fmt::format("the machine has a device {} already; give this one another name", device.name)};
    if (!device.fills_gaps) check_free(system, "the device " + device.name, range);

    const auto owned = std::make_shared<const HostDevice>(std::move(device));
    system.bus.add(owned->name, range, std::make_unique<CallbackDevice>(system, owned), owned->fills_gaps);
    parts_->host_devices[owned->name] = owned;
    system.host.may_act = true;
    parts_->system.wake();
}

void Machine::map_device(const pzsim_device& device) {
    map_device(from_c(device));
}

bool Machine::map_memory(Address base, std::span<uint8_t> bytes, GuestAccess access) {
    parts_->check_no_leak_check("map_memory");
    System& system = parts_->system;
    const AddressRange range = checked_range(base, bytes.size());
    check_free(system, "the memory", range);
    const bool is_direct = system.memory.borrow({range, bytes.data(), access == GuestAccess::ReadWrite});
    system.code.forget_all();
    system.host.may_act = true;
    parts_->system.wake();
    return is_direct;
}

void Machine::unmap(Address base, uint64_t size) {
    parts_->check_no_leak_check("unmap");
    System& system = parts_->system;
    const AddressRange range = checked_range(base, size);
    const auto check_whole = [&](std::string_view name, AddressRange other) {
        if (!range.overlaps(other) || range.contains(other)) return;
        throw Error{fmt::format("can't unmap a part of {} ({}); unmap all of it or none", name, range_text(other))};
    };
    for (const Memory::Loan& loan : system.memory.loans()) check_whole("mapped memory", loan.range);
    for (const Bus::Slot& slot : system.bus.slots()) {
        if (!slot.fills_gaps) check_whole("the device " + slot.name, slot.range);
        if (range.contains(slot.range)) parts_->check_not_running("unmap");
    }
    for (const MemorySpec& memory : system.spec.memories) {
        if (!memory.is_local || !memory.range.overlaps(range)) continue;
        throw Error{fmt::format("can't unmap {} ({}), which is part of the core; leave it out, or move it with {}.base",
                                memory.key, range_text(memory.range), memory.key)};
    }

    system.memory.remove(range);
    system.bus.remove(range);
    std::erase_if(parts_->host_devices, [](const auto& entry) { return entry.second.expired(); });
    system.code.forget_all();
    parts_->system.wake();
}

void Machine::memory_changed(Address base, uint64_t size) {
    if (size > 0) parts_->system.changed(checked_range(base, size));
    parts_->system.wake();
}

void Machine::set_interrupt(unsigned line, bool is_high) {
    const Core& core = parts_->spec->core();
    if (line >= 32 || (core.interrupt_lines >> line & 1) == 0) {
        std::string lines;
        for (unsigned n = 0; n < 32; ++n)
            if ((core.interrupt_lines >> n & 1) != 0) lines += fmt::format("{}{}", lines.empty() ? "" : ", ", n);
        throw Error{
            fmt::format("the core {} has no interrupt line {}; {}", core.name, line,
                        lines.empty() ? "it takes none from outside, so let the guest poll" : "give one of " + lines)};
    }
    System& system = parts_->system;
    system.bus.host_lines = (system.bus.host_lines & ~(1U << line)) | (is_high ? 1U << line : 0);
    system.host.may_act = true;
    parts_->system.wake();
}

void Machine::set_plic_source(unsigned source, bool is_high) {
    parts_->system.bus.set_plic_source(source, is_high);
    parts_->system.host.may_act = true;
    parts_->system.wake();
}

} // namespace pzsim
