#include "tables/runner.hpp"

#include "support/text.hpp"
#include "tables/unfinished.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace pzsim::tables {
namespace {

constexpr uint32_t alignment = 16;

const Symbol& contract_symbol(const Firmware& firmware, const std::string& name) {
    if (firmware.has_symbol(name)) return firmware.symbol(name);
    throw Error{fmt::format("the firmware has no symbol '{}'; include <pzsim/kernel.h>, define PZ_KERNEL(pz_kernel) "
                            "and each PZ_INPUT and PZ_OUTPUT, and build it with 'pzsim cc'",
                            name)};
}

// Turns an operand from the host's form into the guest's, or back.
Bytes in_other_order(Operand operand, const Firmware& firmware) {
    if (!operand.holds_words || !firmware.has_symbol("pz_kernel_is_big_endian")) return operand.bytes;
    for (auto word = operand.bytes.begin(); operand.bytes.end() - word >= 4; word += 4) std::reverse(word, word + 4);
    return operand.bytes;
}

uint64_t device_cycles(const Machine& machine, const Firmware& firmware) {
    Operand word{.name = "pz_kernel_device_cycles", .bytes = Bytes(4), .holds_words = true};
    if (!firmware.has_symbol(word.name)) return 0;
    machine.read_memory(firmware.symbol(word.name).address, word.bytes);
    return stored_numbers(in_other_order(word, firmware), 4).front().get_ui();
}

// Hands out memory from the top down.
struct Arena {
    uint64_t bottom = 0, top = 0;

    std::optional<Address> take(size_t size) {
        if (top < bottom + size || (top - size) / alignment * alignment < bottom) return std::nullopt;
        top = (top - size) / alignment * alignment;
        return Address(top);
    }
};

// The operands lie at its top and the stack below them, so a stack that grows too far harms none of them. It faults
// at the bottom, or wipes out the last of the paint.
class Scratchpad {
public:
    Scratchpad(const MachineConfig& config, const Firmware& firmware)
        : base_(uint64_t(*config.number("zone.scratchpad.base"))) {
        const uint64_t size = std::min(uint64_t(*config.number("zone.scratchpad.size")), deepest_stack);
        end_ =
            std::min<uint64_t>(base_ + size, contract_symbol(firmware, "pz_zone_end").address) / alignment * alignment;
        // Firmware that is linked for a scratchpad has its own objects at the bottom.
        const uint64_t linked_bottom = contract_symbol(firmware, "pz_zone_stack_bottom").address;
        free_ = {linked_bottom >= base_ && linked_bottom <= end_ ? linked_bottom : base_, end_};
    }

    Address take(size_t size) {
        if (const auto address = free_.take(size)) return *address;
        throw too_small();
    }

    // Returns the top of the stack.
    Address paint_stack(Machine& machine) {
        const Address top = take(0);
        machine.write_memory(Address(free_.bottom), Bytes(top - free_.bottom, paint));
        return top;
    }

    void check_stack(const Machine& machine, StopReason reason) const {
        const uint64_t below_top = Address(free_.top - machine.stack_pointer());
        const bool fell_off =
            reason == StopReason::Fault && below_top > free_.top - free_.bottom && below_top < deepest_stack;
        if (fell_off || unused_bytes(machine) == 0) throw too_small();
    }

    size_t used_bytes(const Machine& machine) const { return end_ - base_ - unused_bytes(machine); }
    size_t stack_bytes(const Machine& machine) const { return free_.top - free_.bottom - unused_bytes(machine); }

private:
    static constexpr uint8_t paint = 0xa5;
    static constexpr uint64_t deepest_stack = 1 << 20; // any more of a scratchpad is left alone

    size_t unused_bytes(const Machine& machine) const {
        Bytes stack(free_.top - free_.bottom);
        machine.read_memory(Address(free_.bottom), stack);
        const auto first_used = std::ranges::find_if(stack, [](uint8_t byte) { return byte != paint; });
        return size_t(first_used - stack.begin()) / alignment * alignment;
    }

    Error too_small() const {
        return Error{fmt::format("the kernel's operands and stack don't fit a scratchpad of {} bytes; raise "
                                 "zone.scratchpad.size, or choose a smaller variant or smaller inputs",
                                 grouped(end_ - base_))};
    }

    uint64_t base_, end_;
    Arena free_;
};

std::map<std::string, Region> measured_regions(const Machine& machine, const RunSettings& settings) {
    std::map<std::string, Region> regions;
    for (const std::string& symbol : settings.measure) {
        if ((regions[symbol] = machine.regions().at(symbol)).calls == 0)
            throw Error{fmt::format("--measure {}: this variant never calls it; give a function that it does", symbol)};
    }
    return regions;
}

// Notes for each instruction, from the first at `entry` on, whether it loads or stores.
void watch_accesses(Machine& machine, Address entry, std::vector<bool>& accesses) {
    machine.trace_instructions([entry, &accesses](const InstructionRecord& record) {
        if (!accesses.empty() || record.pc_rdata == entry)
            accesses.push_back((record.mem_rmask | record.mem_wmask) != 0);
    });
}

// Writes the operands and the job, and returns the outputs' addresses.
std::vector<Address> place_task(Machine& machine, const Code& code, const Task& task, Scratchpad* scratchpad) {
    const Symbol& pool = contract_symbol(code.firmware, "pz_kernel_memory");
    Arena ram{pool.address, uint64_t{pool.address} + pool.size};
    const auto write_words = [&](const std::string& symbol, const std::vector<Number>& words) {
        machine.write_memory(
            contract_symbol(code.firmware, symbol).address,
            in_other_order({.name = symbol, .bytes = stored(words, 4), .holds_words = true}, code.firmware));
    };
    const auto place = [&](const std::string& symbol, const Bytes& bytes, bool in_scratchpad) {
        const auto address =
            in_scratchpad && scratchpad != nullptr ? scratchpad->take(bytes.size()) : ram.take(bytes.size());
        if (!address)
            throw Error{fmt::format("the inputs are too long; give at most {} KiB in all", pool.size / 1024 - 1)};
        machine.write_memory(*address, bytes);
        write_words(symbol, {*address, bytes.size()});
        return *address;
    };

    std::vector<Number> job{contract_symbol(code.firmware, code.function).address, 0};
    for (const Operand& input : task.inputs) {
        const Address address = place("pz_in_" + input.name, in_other_order(input, code.firmware),
                                      input.storage == Storage::SecretInScratchpad);
        if (input.storage != Storage::Public) job.insert(job.end(), {address, input.bytes.size()});
    }
    std::vector<Address> outputs;
    for (const Operand& output : task.expected)
        outputs.push_back(place("pz_out_" + output.name, Bytes(output.bytes.size()), true));
    if (scratchpad != nullptr) job[1] = scratchpad->paint_stack(machine);
    write_words("pz_kernel_job", job);
    return outputs;
}

Machine load_kernel(const MachineConfig& config, const Code& code, const RunSettings& settings) {
    return load_guest(config, code.firmware, {.output = settings.console, .error = settings.console}, settings);
}

KernelRun run_task(Machine& machine, const MachineConfig& config, const Code& code, const Task& task,
                   const RunSettings& settings) {
    std::optional<Scratchpad> scratchpad;
    if (code.in_zone) scratchpad.emplace(config, code.firmware);
    const std::vector<Address> addresses = place_task(machine, code, task, scratchpad ? &*scratchpad : nullptr);
    machine.measure(code.function);

    std::optional<LeakCheck> check;
    if (settings.checks_leaks) check.emplace(machine);
    std::vector<bool> accesses;
    if (settings.counts_accesses) watch_accesses(machine, code.firmware.symbol(code.function).address, accesses);

    const Stop stop = run_to_end(machine, settings);
    if (scratchpad) scratchpad->check_stack(machine, stop.reason);
    if (exit_status(stop) != 0)
        throw Unfinished{fmt::format("the kernel did not return, but exited with status {}", stop.status), false};

    std::vector<Operand> outputs = task.expected;
    for (size_t n = 0; n < outputs.size(); ++n) {
        machine.read_memory(addresses[n], outputs[n].bytes);
        outputs[n].bytes = in_other_order(outputs[n], code.firmware);
    }
    KernelRun run{task.present(outputs),
                  task.present(task.expected),
                  machine.regions().at(code.function),
                  measured_regions(machine, settings),
                  machine.counters(),
                  scratchpad ? scratchpad->used_bytes(machine) : 0,
                  scratchpad ? scratchpad->stack_bytes(machine) : machine.peak_stack()};
    run.device_cycles = device_cycles(machine, code.firmware);
    if (settings.counts_accesses) {
        accesses.resize(run.kernel.instructions);
        run.accesses = uint64_t(std::ranges::count(accesses, true));
    }
    if (check) {
        run.findings = check->findings();
        run.has_read_secret = check->has_read_secret();
    }
    return run;
}

} // namespace

KernelRun run_kernel(const MachineConfig& config, const Code& code, const Task& task, const RunSettings& settings) {
    Machine machine = load_kernel(config, code, settings);
    return run_task(machine, config, code, task, settings);
}

// A reset keeps the machine's translated code. It keeps the memory too, but the bundled kernels have no state.
std::vector<KernelRun> run_samples(const MachineConfig& config, const Code& code, std::span<const Task> tasks,
                                   RunSettings settings) {
    std::vector<KernelRun> runs;
    std::optional<Machine> machine;
    for (const Task& task : tasks) {
        if (machine) {
            machine->reset();
        } else {
            machine = load_kernel(config, code, settings);
        }
        runs.push_back(run_task(*machine, config, code, task, settings));
        if (std::exchange(settings.checks_leaks, false)) machine = std::nullopt; // a check has no end
    }
    return runs;
}

KernelRun run_program(const MachineConfig& config, const std::string& image, const std::string& prints,
                      const RunSettings& settings) {
    std::string printed;
    const Console console{.output = [&](std::string_view text) { printed += text; }};
    Machine machine = load_guest(config, open_image(image, config), console, settings);
    const int status = exit_status(run_to_end(machine, settings));
    return {{{"output", std::string{trimmed(printed)}}, {"status", std::to_string(status)}},
            {{"output", prints}, {"status", "0"}},
            {1, machine.cycles(), machine.instructions()},
            measured_regions(machine, settings),
            machine.counters(),
            0,
            machine.peak_stack()};
}

} // namespace pzsim::tables
