#include "tables/runner.hpp"

#include "support/embedded_file.hpp"
#include "support/text.hpp"
#include "tables/unfinished.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace pzsim {
std::span<const EmbeddedFile> kernel_images();
std::span<const EmbeddedFile> kernel_compilers();
} // namespace pzsim

namespace pzsim::tables {
namespace {

constexpr uint32_t alignment = 16;

const EmbeddedFile* find_image(const Kernel& kernel, const MachineConfig& machine) {
    const auto images = kernel_images();
    const auto found =
        std::ranges::find(images, fmt::format("{}-{}", kernel.image, machine.core()), &EmbeddedFile::name);
    return found == images.end() ? nullptr : &*found;
}

const Symbol& contract_symbol(const Firmware& firmware, const std::string& name) {
    try {
        return firmware.symbol(name);
    } catch (const Error&) {
        throw Error{
            fmt::format("the firmware has no symbol '{}'; include <pzsim/kernel.h>, define PZ_KERNEL(pz_kernel) "
                        "and each PZ_INPUT and PZ_OUTPUT, and build it with 'pzsim cc'",
                        name)};
    }
}

void write_words(Machine& machine, Address address, const std::vector<Number>& words) {
    machine.write_memory(address, stored(words, 4));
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

Stop run_to_end(Machine& machine, const RunSettings& settings) {
    constexpr uint64_t slice = 20'000'000;
    const uint64_t limit = settings.max_cycles.value_or(UINT64_MAX);
    for (uint64_t cycles = 0; cycles < limit; cycles += slice) {
        if (settings.progress) settings.progress(cycles);
        if (Stop stop = machine.run(std::min(slice, limit - cycles)); stop.reason != StopReason::CycleLimit)
            return stop;
    }
    return {StopReason::CycleLimit, 0,
            fmt::format("the kernel was still running after {} cycles; raise --max-cycles", grouped(limit))};
}

// Writes the operands and the job, and returns the outputs' addresses.
std::vector<Address> place_task(Machine& machine, const Code& code, const Task& task, Scratchpad* scratchpad) {
    const Symbol& pool = contract_symbol(code.firmware, "pz_kernel_memory");
    Arena ram{pool.address, uint64_t{pool.address} + pool.size};
    const auto place = [&](const std::string& symbol, const Bytes& bytes, bool in_scratchpad) {
        const auto address =
            in_scratchpad && scratchpad != nullptr ? scratchpad->take(bytes.size()) : ram.take(bytes.size());
        if (!address)
            throw Error{fmt::format("the inputs are too long; give at most {} KiB in all", pool.size / 1024 - 1)};
        machine.write_memory(*address, bytes);
        write_words(machine, contract_symbol(code.firmware, symbol).address, {*address, bytes.size()});
        return *address;
    };

    std::vector<Number> job{contract_symbol(code.firmware, code.function).address, 0};
    for (const Operand& input : task.inputs) {
        const Address address =
            place("pz_in_" + input.name, input.bytes, input.placement == Placement::SecretInScratchpad);
        if (input.placement != Placement::Public) job.insert(job.end(), {address, input.bytes.size()});
    }
    std::vector<Address> outputs;
    for (const Operand& output : task.expected)
        outputs.push_back(place("pz_out_" + output.name, Bytes(output.bytes.size()), true));
    if (scratchpad != nullptr) job[1] = scratchpad->paint_stack(machine);
    write_words(machine, contract_symbol(code.firmware, "pz_kernel_job").address, job);
    return outputs;
}

} // namespace

bool has_zone(const MachineConfig& machine) {
    return std::get<bool>(machine.settings().at("zone.enabled"));
}

std::pair<std::string, std::string> compiler_and_flags(const MachineConfig& machine) {
    std::istringstream lines{
        std::string{std::ranges::find(kernel_compilers(), machine.core(), &EmbeddedFile::name)->bytes}};
    std::string compiler, flags;
    std::getline(lines, compiler);
    std::getline(lines, flags);
    return {compiler, flags};
}

std::string obstacle(const Kernel& kernel, const Variant& variant, const MachineConfig& machine) {
    if (variant.protection != Protection::None && !has_zone(machine))
        return fmt::format("machine {} has no protected zone", machine.name());
    if (find_image(kernel, machine) == nullptr)
        return fmt::format("pzsim was built without the cross compiler for {}", machine.core());
    return "";
}

Code Code::bundled(const Kernel& kernel, const Variant& variant, const MachineConfig& machine) {
    if (const std::string problem = obstacle(kernel, variant, machine); !problem.empty()) {
        throw Error{fmt::format("can't run {} {}: {}; choose another --machine or --variant", variant.name, kernel.name,
                                problem)};
    }
    const EmbeddedFile& image = *find_image(kernel, machine);
    const std::span bytes{reinterpret_cast<const uint8_t*>(image.bytes.data()), image.bytes.size()};
    return {Firmware::from_bytes("the kernel " + kernel.name, bytes), variant.function,
            variant.protection != Protection::None};
}

KernelRun run_kernel(const MachineConfig& config, const Code& code, const Task& task, const RunSettings& settings) {
    Machine machine{config, settings.engine};
    machine.set_console({.output = settings.console, .error = settings.console});
    machine.load(code.firmware);
    std::optional<Scratchpad> scratchpad;
    if (code.in_zone) scratchpad.emplace(config, code.firmware);
    const std::vector<Address> addresses = place_task(machine, code, task, scratchpad ? &*scratchpad : nullptr);
    machine.measure(code.function);
    for (const std::string& symbol : settings.measure) machine.measure(symbol);

    std::optional<LeakCheck> check;
    if (settings.checks_leaks) check.emplace(machine);

    const Stop stop = run_to_end(machine, settings);
    if (scratchpad) scratchpad->check_stack(machine, stop.reason);
    if (stop.reason != StopReason::Exit) throw Unfinished{stop.message, stop.reason == StopReason::CycleLimit};
    if (stop.status != 0)
        throw Unfinished{fmt::format("the kernel did not return, but exited with status {}", stop.status), false};

    std::vector<Operand> outputs = task.expected;
    for (size_t n = 0; n < outputs.size(); ++n) machine.read_memory(addresses[n], outputs[n].bytes);
    KernelRun run{task.present(outputs),
                  task.present(task.expected),
                  machine.regions().at(code.function),
                  {},
                  machine.counters(),
                  scratchpad ? scratchpad->used_bytes(machine) : 0};
    for (const std::string& symbol : settings.measure) {
        if ((run.regions[symbol] = machine.regions().at(symbol)).calls == 0)
            throw Error{fmt::format("--measure {}: this variant never calls it; give a function that it does", symbol)};
    }
    if (check) {
        run.findings = check->findings();
        run.has_read_secret = check->has_read_secret();
    }
    return run;
}

} // namespace pzsim::tables
