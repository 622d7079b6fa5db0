// <pzsim/pzsim.h>, over the C++ API. No exception leaves it.
#include <pzsim/pzsim.h>
#include <pzsim/pzsim.hpp>

using namespace pzsim;

static_assert(int(StopReason::Reached) == PZSIM_REACHED && int(StopReason::Returned) == PZSIM_RETURNED);
static_assert(sizeof(pzsim_record) == 128, "callers allocate it, so its size is fixed");

struct pzsim_machine { // NOLINT(readability-identifier-naming): a name of the C API
    std::vector<std::string> settings;
    std::vector<std::filesystem::path> plugins;
    std::optional<Machine> machine;
    std::optional<Firmware> firmware;
    Stop last_stop{StopReason::CycleLimit};
    std::vector<uint8_t> checkpoint;
    std::string error;
};

namespace {

template <class Work>
int attempt(pzsim_machine* handle, Work work) noexcept {
    if (handle == nullptr) return PZSIM_ERROR;
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return 0;
        } else {
            return int(work());
        }
    } catch (const std::exception& problem) {
        handle->error = problem.what();
    } catch (...) {
        handle->error = "a callback threw an exception; catch it there";
    }
    return PZSIM_ERROR;
}

template <class Work>
int with_machine(pzsim_machine* handle, Work work) noexcept {
    return attempt(handle, [&] {
        if (!handle->machine) throw Error{"no machine is open; call pzsim_open() first"};
        return work(*handle->machine);
    });
}

template <class Work>
int run_with(pzsim_machine* handle, Work work) noexcept {
    return with_machine(handle, [&](Machine& machine) { return (handle->last_stop = work(machine)).reason; });
}

template <class Target>
Target* given(Target* pointer) {
    if (pointer == nullptr) throw Error{"an argument is NULL; give a pointer"};
    return pointer;
}

template <class Byte, class Untyped>
std::span<Byte> bytes_at(Untyped* bytes, size_t size) {
    return {static_cast<Byte*>(size == 0 ? bytes : given(bytes)), size};
}

bool is_open(const pzsim_machine* handle) {
    return handle != nullptr && handle->machine;
}

} // namespace

const char* pzsim_version() {
    return version().data(); // a literal
}

pzsim_machine* pzsim_new() {
    return new (std::nothrow) pzsim_machine;
}

int pzsim_set(pzsim_machine* machine, const char* key_equals_value) {
    return attempt(machine, [&] {
        if (machine->machine) throw Error{"the machine is open already; call pzsim_set() before pzsim_open()"};
        machine->settings.emplace_back(given(key_equals_value));
    });
}

int pzsim_add_plugin(pzsim_machine* machine, const char* path) {
    return attempt(machine, [&] {
        if (machine->machine) throw Error{"the machine is open already; call pzsim_add_plugin() before pzsim_open()"};
        machine->plugins.emplace_back(given(path));
    });
}

int pzsim_open(pzsim_machine* machine, const char* name_or_path, int engine) {
    return attempt(machine, [&] {
        if (machine->machine) throw Error{"the machine is open already; make another with pzsim_new()"};
        const std::array engines{default_engine(), Engine::Jit, Engine::Reference};
        if (size_t(engine) >= engines.size()) throw Error{"there is no such engine; give PZSIM_DEFAULT_ENGINE"};
        machine->machine.emplace(MachineConfig::open(given(name_or_path), machine->settings, machine->plugins),
                                 engines[size_t(engine)]);
    });
}

void pzsim_free(pzsim_machine* machine) {
    delete machine;
}

const char* pzsim_error(const pzsim_machine* machine) {
    return machine == nullptr ? "the handle is NULL; make one with pzsim_new()" : machine->error.c_str();
}

int pzsim_set_console(pzsim_machine* machine, void* context,
                      void (*output)(void* context, int stream, const char* text, size_t size),
                      size_t (*input)(void* context, char* buffer, size_t size)) {
    return with_machine(machine, [&](Machine& open) {
        Console console;
        if (output != nullptr) {
            console.output = [=](std::string_view text) { output(context, 1, text.data(), text.size()); };
            console.error = [=](std::string_view text) { output(context, 2, text.data(), text.size()); };
        }
        if (input != nullptr)
            console.input = [=](std::span<char> buffer) { return input(context, buffer.data(), buffer.size()); };
        open.set_console(std::move(console));
    });
}

int pzsim_load(pzsim_machine* machine, const char* path) {
    return with_machine(machine, [&](Machine& open) {
        const Firmware firmware = Firmware::open(given(path));
        open.load(firmware);
        machine->firmware = firmware;
    });
}

int pzsim_symbol(pzsim_machine* machine, const char* name, uint32_t* address) {
    return attempt(machine, [&] {
        if (!machine->firmware) throw Error{"there are no symbols yet; call pzsim_load() first"};
        *given(address) = machine->firmware->symbol(given(name)).address;
    });
}

int pzsim_reset(pzsim_machine* machine) {
    return with_machine(machine, [](Machine& open) { open.reset(); });
}

int pzsim_run(pzsim_machine* machine, uint64_t cycles) {
    return run_with(machine, [&](Machine& open) { return open.run(cycles); });
}

int pzsim_run_quantum(pzsim_machine* machine, uint64_t cycles) {
    return run_with(machine, [&](Machine& open) { return open.run_quantum(cycles); });
}

int pzsim_run_instructions(pzsim_machine* machine, uint64_t count) {
    return run_with(machine, [&](Machine& open) { return open.run_instructions(count); });
}

int pzsim_run_to(pzsim_machine* machine, uint32_t address, uint64_t max_cycles) {
    return run_with(machine, [&](Machine& open) { return open.run_to(address, max_cycles); });
}

int pzsim_advance(pzsim_machine* machine, uint64_t cycles) {
    return run_with(machine, [&](Machine& open) { return open.advance(cycles); });
}

int pzsim_step(pzsim_machine* machine) {
    return run_with(machine, [](Machine& open) { return open.step(); });
}

int pzsim_step_instruction(pzsim_machine* machine, pzsim_record* record) {
    return run_with(machine, [&](Machine& open) { return open.step_instruction(*given(record)); });
}

int pzsim_call(pzsim_machine* machine, const char* function, const uint32_t* arguments, size_t argument_count,
               uint64_t max_cycles, uint64_t* result) {
    return run_with(machine, [&](Machine& open) {
        if (argument_count > 0) given(arguments);
        const CallResult call = open.call(given(function), {arguments, arguments + argument_count}, max_cycles);
        if (result != nullptr) *result = call.value;
        return call.stop;
    });
}

uint64_t pzsim_cycles_run(const pzsim_machine* machine) {
    return is_open(machine) ? machine->last_stop.cycles : 0;
}

int pzsim_exit_status(const pzsim_machine* machine) {
    return is_open(machine) ? machine->last_stop.status : 0;
}

const char* pzsim_stop_message(const pzsim_machine* machine) {
    return is_open(machine) ? machine->last_stop.message.c_str() : "";
}

uint64_t pzsim_cycles(const pzsim_machine* machine) {
    return is_open(machine) ? machine->machine->cycles() : 0;
}

uint64_t pzsim_instructions(const pzsim_machine* machine) {
    return is_open(machine) ? machine->machine->instructions() : 0;
}

uint32_t pzsim_pc(const pzsim_machine* machine) {
    return is_open(machine) ? machine->machine->pc() : 0;
}

int pzsim_counter(pzsim_machine* machine, const char* name, uint64_t* count) {
    return with_machine(machine, [&](const Machine& open) {
        Counters counters = open.counters();
        counters.stalls.merge(counters.events);
        const auto found = counters.stalls.find(given(name));
        if (found == counters.stalls.end())
            throw Error{"the machine has no counter '" + std::string{name} + "'; 'pzsim run --json' lists them"};
        *given(count) = found->second;
    });
}

int pzsim_set_pc(pzsim_machine* machine, uint32_t pc) {
    return with_machine(machine, [&](Machine& open) { open.set_pc(pc); });
}

int pzsim_read_register(pzsim_machine* machine, const char* name, unsigned part, uint64_t* value) {
    return with_machine(machine, [&](const Machine& open) { *given(value) = open.read_register(given(name), part); });
}

int pzsim_write_register(pzsim_machine* machine, const char* name, unsigned part, uint64_t value) {
    return with_machine(machine, [&](Machine& open) { open.write_register(given(name), value, part); });
}

int pzsim_read_memory(pzsim_machine* machine, uint32_t address, void* bytes, size_t size) {
    return with_machine(machine,
                        [&](const Machine& open) { open.read_memory(address, bytes_at<uint8_t>(bytes, size)); });
}

int pzsim_write_memory(pzsim_machine* machine, uint32_t address, const void* bytes, size_t size) {
    return with_machine(machine,
                        [&](Machine& open) { open.write_memory(address, bytes_at<const uint8_t>(bytes, size)); });
}

int pzsim_map_device(pzsim_machine* machine, const pzsim_device* device) {
    return with_machine(machine, [&](Machine& open) { open.map_device(*given(device)); });
}

int pzsim_map_memory(pzsim_machine* machine, uint32_t base, void* bytes, size_t size, int is_read_only) {
    return with_machine(machine, [&](Machine& open) {
        return open.map_memory(base, bytes_at<uint8_t>(bytes, size),
                               is_read_only != 0 ? GuestAccess::ReadOnly : GuestAccess::ReadWrite);
    });
}

int pzsim_unmap(pzsim_machine* machine, uint32_t base, uint64_t size) {
    return with_machine(machine, [&](Machine& open) { open.unmap(base, size); });
}

int pzsim_memory_changed(pzsim_machine* machine, uint32_t base, uint64_t size) {
    return with_machine(machine, [&](Machine& open) { open.memory_changed(base, size); });
}

int pzsim_set_interrupt(pzsim_machine* machine, unsigned line, int is_high) {
    return with_machine(machine, [&](Machine& open) { open.set_interrupt(line, is_high != 0); });
}

int pzsim_set_plic_source(pzsim_machine* machine, unsigned source, int is_high) {
    return with_machine(machine, [&](Machine& open) { open.set_plic_source(source, is_high != 0); });
}

int pzsim_save_checkpoint(pzsim_machine* machine, const char* path) {
    return with_machine(machine, [&](const Machine& open) { open.checkpoint().save(given(path)); });
}

int pzsim_restore_checkpoint(pzsim_machine* machine, const char* path) {
    return with_machine(machine, [&](Machine& open) { open.restore(Checkpoint::open(given(path))); });
}

int pzsim_checkpoint_bytes(pzsim_machine* machine, const void** bytes, size_t* size) {
    return with_machine(machine, [&](const Machine& open) {
        machine->checkpoint = open.checkpoint().to_bytes();
        *given(bytes) = machine->checkpoint.data();
        *given(size) = machine->checkpoint.size();
    });
}

int pzsim_restore_bytes(pzsim_machine* machine, const void* bytes, size_t size) {
    return with_machine(machine, [&](Machine& open) {
        open.restore(Checkpoint::from_bytes("the checkpoint", bytes_at<const uint8_t>(bytes, size)));
    });
}
