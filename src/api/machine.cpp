#include "analysis/fault_report.hpp"
#include "api/machine_parts.hpp"
#include "engine/reference/interpreter.hpp"
#include "machine/loader.hpp"

#include <fmt/format.h>

namespace pzsim {

Machine::Machine(const MachineConfig& config, Engine engine) : parts_(std::make_unique<Parts>(config.spec_, engine)) {}
Machine::Machine(Machine&&) noexcept = default;
Machine& Machine::operator=(Machine&&) noexcept = default;
Machine::~Machine() = default;

void Machine::set_console(Console console) {
    parts_->check_not_running("set_console");
    System& system = parts_->system;
    system.semihosting.folder = console.folder ? std::optional{HostFolder{*console.folder}} : std::nullopt;
    system.console = std::move(console);
    system.input.reopen();
    system.wake();
}

void Machine::load(const Firmware& firmware) {
    parts_->check_not_running("load");
    load_program(parts_->system, *firmware.image_);
    parts_->known_code.reset();
    parts_->image = firmware.image_;
}

uint64_t Machine::cycles_to_wake() const {
    System& system = parts_->system;
    return system.is_waiting() ? system.next_event - std::min(system.next_event, system.hart.cycles) : 0;
}

void Machine::stop_at(Address address) {
    System& system = parts_->system;
    system.stops.insert(address);
    system.code.add_probe(address);
    parts_->follow_probes();
    system.next_event = 0; // the hart may be there already
}

uint32_t Machine::peak_stack() const {
    return parts_->system.stack.peak_bytes();
}

Counters Machine::counters() const {
    const Hart& hart = parts_->system.hart;
    Counters counters{hart.cycles, hart.instructions, {}};
    size_t cause = 0;
    for (std::string& name : parts_->spec->pipeline.stall_causes())
        counters.stalls[std::move(name)] = hart.counts[cause++];
    for (const Event event : parts_->spec->pipeline.events())
        counters.events[std::string{event_names[size_t(event) - stall_count]}] = hart.counts[size_t(event)];
    return counters;
}

uint64_t Machine::cycles() const {
    return parts_->system.hart.cycles;
}

uint64_t Machine::instructions() const {
    return parts_->system.hart.instructions;
}

void Machine::measure(std::string_view symbol) {
    parts_->meter.measure(parts_->loaded_image(fmt::format("measure '{}'", symbol)).symbol(symbol));
    parts_->follow_probes();
}

std::map<std::string, Region> Machine::regions() const {
    return parts_->meter.regions();
}

std::vector<CodePlace> Machine::backtrace() const {
    if (!parts_->image) return {{pc()}};
    return parts_->backtrace();
}

void Machine::trace_retirements(std::function<void(const Retirement&)> report) {
    parts_->system.on_retirement = std::move(report);
}

void Machine::trace_instructions(std::function<void(const InstructionRecord&)> report) {
    parts_->check_not_running("trace_instructions");
    parts_->system.host.on_record = std::move(report);
}

std::string Machine::describe_state() const {
    return parts_->image ? pzsim::describe_state(parts_->system, parts_->backtracer(), parts_->system.call_state())
                         : "";
}

std::vector<std::string> Machine::clues() const {
    const System& system = parts_->system;
    std::vector<std::string> result;
    if (system.last_fault && parts_->image)
        result.push_back(describe_handled_fault(system, parts_->backtracer(), *system.last_fault));
    if (const auto& name = system.semihosting.missed_file)
        result.push_back(fmt::format("the guest was denied the file {:?}; give it a folder with --dir DIR", *name));
    return result;
}

void Machine::read_memory(Address address, std::span<uint8_t> bytes) const {
    parts_->check_ram(address, bytes.size());
    std::copy_n(parts_->system.memory.at(AddressRange::at(address, bytes.size())), bytes.size(), bytes.begin());
}

void Machine::write_memory(Address address, std::span<const uint8_t> bytes) {
    parts_->check_ram(address, bytes.size());
    parts_->system.write_ram(address, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    parts_->system.wake();
}

Address Machine::pc() const {
    return parts_->system.hart.pc;
}

void Machine::set_pc(Address pc) {
    parts_->check_not_running("set_pc");
    parts_->jump(pc);
}

Address Machine::stack_pointer() const {
    return parts_->system.general_register(parts_->spec->core().stack_pointer);
}

std::vector<std::string> Machine::register_names() const {
    return parts_->register_names();
}

uint64_t Machine::read_register(std::string_view name, unsigned part) const {
    if (const RegisterView* view = parts_->find_view(name, part))
        return Interpreter{parts_->system}.run_aside(parts_->spec->instructions.read_program(*view)).target;
    const ir::RegisterInfo& info = parts_->find_register(name, part);
    return parts_->system.memory.read_state(info.offset + 8 * part, info.part_bits());
}

void Machine::write_register(std::string_view name, uint64_t value, unsigned part) {
    const auto check_fits = [&](unsigned bits) {
        if (bits < 64 && value >> bits != 0)
            throw Error{fmt::format("0x{:x} does not fit the {} bits of register {}", value, bits, name)};
    };
    if (const RegisterView* view = parts_->find_view(name, part)) {
        check_fits(32);
        Interpreter{parts_->system}.run_aside(parts_->spec->instructions.write_program(*view), {uint32_t(value)});
        return parts_->system.wake();
    }
    const ir::RegisterInfo& info = parts_->find_register(name, part);
    check_fits(info.bits);
    const Core& core = parts_->spec->core();
    if (core.zero_register && name == core.register_names[*core.zero_register]) return;
    parts_->system.memory.write_state(info.offset + 8 * part, info.part_bits(), value);
    parts_->system.wake();
}

} // namespace pzsim
