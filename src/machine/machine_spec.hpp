// A machine file, understood: everything about a machine that does not change while it runs.
#pragma once

#include "ir/instruction_set.hpp"
#include "machine/address_range.hpp"
#include "pipeline/pipeline.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim {

struct MemorySpec {
    std::string key; // its settings are KEY.base and KEY.size
    AddressRange range;
    bool is_local = false; // an extension's own, such as the scratchpad
};

struct ClintSpec {
    AddressRange range;
    uint32_t cycles_per_tick;
};

struct MachineSpec {
    std::string name;
    std::string description;
    uint64_t clock_hz;
    ir::InstructionSet instructions;
    Pipeline pipeline;
    std::vector<MemorySpec> memories; // the main RAM first
    std::optional<ClintSpec> clint;
    std::map<std::string, Setting> settings;

    const Core& core() const { return instructions.core(); }
};

// `file_name` stands for the text in messages. Each override is KEY=VALUE. Extensions that are `added` to
// the built-in ones are on by default.
MachineSpec read_machine_spec(std::string_view toml_text, const std::string& file_name,
                              const std::vector<std::string>& overrides,
                              const std::vector<const pz_extension*>& added = {});

} // namespace pzsim
