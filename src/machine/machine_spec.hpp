// A machine file, understood: everything about a machine that does not change while it runs.
#pragma once

#include "ir/instruction_set.hpp"
#include "machine/guard_spec.hpp"
#include "pipeline/pipeline.hpp"

#include <pzsim/pzsim.hpp>

struct pz_device;

namespace pzsim {

struct MemorySpec {
    std::string key; // its settings are KEY.base and KEY.size
    AddressRange range;
    bool is_local = false; // an extension's own, such as the scratchpad
};

struct StubSpec {
    std::string key;
    AddressRange range;
    uint32_t value;
};

struct PluginDeviceSpec {
    const pz_device* record;
    AddressRange range;
};

constexpr AddressRange usual_clint = AddressRange::at(0x0200'0000, 0x1'0000);

struct DeviceSpecs {
    std::optional<AddressRange> clint, uart, plic, finisher;
    uint32_t cycles_per_tick = 0;
    uint32_t uart_interrupt = 0;
    std::vector<StubSpec> stubs;              // the smallest first
    std::vector<PluginDeviceSpec> of_plugins; // and the built-in ones that use their API
    bool is_big_endian = false;
};

struct MachineSpec {
    std::string name;
    std::string description;
    uint64_t clock_hz;
    ir::InstructionSet instructions;
    Pipeline pipeline;
    std::vector<MemorySpec> memories; // the main RAM first
    DeviceSpecs devices;
    GuardSpec guard{};
    std::map<std::string, Setting> settings{};
    std::vector<const pz_extension*> plugins{};

    const Core& core() const { return instructions.core(); }
    // core.isa, as compilers spell it.
    const std::string& isa() const { return instructions.isa(); }
};

// `file_name` stands for the text in messages. Each override is KEY=VALUE. Extensions that are `added` to
// the built-in ones are on by default.
MachineSpec read_machine_spec(std::string_view toml_text, const std::string& file_name,
                              const std::vector<std::string>& overrides,
                              const std::vector<const pz_extension*>& added = {},
                              const std::vector<const pz_device*>& added_devices = {});

} // namespace pzsim
