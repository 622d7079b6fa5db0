// Any bytes, as RV32 code with every extension and device, harm no host memory and do the same on both engines.
// The sanitizers can't see into translated code, so a stray access there shows as a crash or as a difference.
// The guest has no folder and no input.
#include <pzsim/pzsim.hpp>

#include <array>
#include <cstring>

namespace {

using namespace pzsim;

constexpr Address handler = 0x8000'0000;
constexpr Address start = handler + 0x40;
constexpr uint32_t ram_bytes = 0x4000;

// csrr t6, mepc; addi t6, t6, 2; csrw mepc, t6; mret
constexpr std::array<uint32_t, 4> skip_two_bytes{0x34102ff3, 0x002f8f93, 0x341f9073, 0x30200073};
// nop; nop; jr t5
constexpr std::array<uint32_t, 3> go_round{0x00000013, 0x00000013, 0x000f0067};
// The edges of memories and of the address space, the code, and the devices.
constexpr std::array<uint32_t, 16> pointers{
    0x8000'3000, 0x8000'3ffc, 0x8000'2000, start,       0,           0xffff'fff8, 0x0000'0ffc, 0xffff'f000,
    0x3000'0000, 0x3000'27f8, 0x1000'0000, 0x0200'4000, 0x0200'bff8, 0x0c00'2000, 0x0c20'0004, 0x4000'0000};

struct Outcome {
    StopReason reason;
    Address pc;
    Counters counters;
    uint32_t peak_stack;
    std::vector<uint64_t> registers{};
    std::vector<uint8_t> ram = std::vector<uint8_t>(ram_bytes);
    std::string output{};

    bool operator==(const Outcome&) const = default;
};

Outcome run(Engine engine, std::span<const uint8_t> code) {
    static const MachineConfig config = MachineConfig::open(
        "virt", {"core.isa=rv32imacb_zbc_zkn_zicond", "ram.size=16KiB", "memory.first.base=0", "memory.first.size=4KiB",
                 "memory.last.base=0xfffff000", "memory.last.size=4KiB", "stub.chip.base=0x40000000"});
    const auto bytes_of = [](const auto& words) {
        return std::span{reinterpret_cast<const uint8_t*>(words.data()), sizeof words};
    };
    std::string output;
    Machine machine{config, engine};
    machine.set_console({.output = [&](std::string_view text) { output += text; }});
    machine.write_memory(handler, bytes_of(skip_two_bytes));
    machine.write_memory(start, code);
    machine.write_memory(Address(start + code.size()), bytes_of(go_round));
    const std::vector<std::string> names = machine.register_names();
    for (size_t n = 1; n < 24; ++n) machine.write_register(names[n], pointers[(n + 14) % pointers.size()]);
    machine.write_register("t5", start);
    machine.write_register("mtvec", handler);
    machine.write_register("has_handler", code.size() % 8 == 0 ? 0 : 1);
    machine.set_pc(start);

    const StopReason reason = machine.run(3000).reason;
    Outcome outcome{reason, machine.pc(), machine.counters(), machine.peak_stack()};
    for (const std::string& name : names) outcome.registers.push_back(machine.read_register(name));
    machine.read_memory(handler, outcome.ram);
    outcome.output = output;
    return outcome;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    const std::span code{bytes, std::min<size_t>(size, 1024) / 2 * 2};
    if (run(Engine::Reference, code) != run(default_engine(), code)) std::abort();
    return 0;
}
