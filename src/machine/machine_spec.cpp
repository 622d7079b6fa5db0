#include "machine/machine_spec.hpp"

#include "catalog.hpp"
#include "machine/devices/plic.hpp"
#include "machine/pipeline_settings.hpp"
#include "machine/plugins/checks.hpp"
#include "machine/setting_reader.hpp"
#include "support/text.hpp"

#include <pzsim/plugin.h>

#include <fmt/core.h>

namespace pzsim {
namespace {

constexpr int64_t newest_format = 1;
constexpr size_t max_memories = 64;

// Collects the memories and devices, and refuses those that collide.
class AddressMap {
public:
    explicit AddressMap(SettingReader& settings) : settings_(settings) {}

    int64_t base(const std::string& key, std::optional<int64_t> fallback) {
        return settings_.number(key + ".base", fallback, 0, UINT32_MAX);
    }
    MemorySpec memory(const std::string& key, std::optional<int64_t> default_base,
                      std::optional<int64_t> default_size) {
        const auto begin = uint64_t(base(key, default_base));
        return {key, AddressRange::at(begin, uint64_t(settings_.number(key + ".size", default_size, 1, 1LL << 32)))};
    }

    void claim(const MemorySpec& area) {
        check_free(area);
        claimed_.push_back(area);
    }

    void check_free(const MemorySpec& area) const {
        const auto text = [](const MemorySpec& of) {
            return fmt::format("{} (0x{:08x} to 0x{:08x})", of.key, of.range.begin, of.range.end - 1);
        };
        const auto last_key = [&](const MemorySpec& of) -> std::string {
            return settings_.later_of(of.key + ".base", of.key + ".size");
        };
        if (area.range.end > address_space_bytes)
            throw settings_.refusal(last_key(area), text(area) + " ends past 4 GiB; lower its base or its size");
        for (const MemorySpec& other : claimed_) {
            if (!other.range.overlaps(area.range)) continue;
            throw settings_.refusal(settings_.later_of(last_key(other), last_key(area)),
                                    text(area) + " overlaps " + text(other) + "; move one or make it smaller");
        }
    }

private:
    SettingReader& settings_;
    std::vector<MemorySpec> claimed_;
};

struct ChosenCore {
    const Core& core;
    std::string isa;
    std::vector<const pz_extension*> extensions;
};

ChosenCore read_core(SettingReader& settings) {
    const std::string isa = lower_case(trimmed(settings.text("core.isa", std::nullopt)));
    std::string cure = "pzsim has no such core; start it with one of";
    for (const Core* core : built_in_cores) {
        try {
            if (auto extensions = core->extensions(isa); !extensions.empty())
                return {*core, core->plain_isa == nullptr ? isa : core->plain_isa(isa), extensions};
            cure += fmt::format(" '{}'", core->name);
        } catch (const std::invalid_argument& problem) {
            cure = problem.what();
            break;
        }
    }
    throw settings.refusal("core.isa", fmt::format("core.isa is '{}': {}", isa, cure));
}

// The machine takes their values from the list of all settings.
void read_core_settings(SettingReader& settings, const Core& core) {
    for (const CoreSetting& setting : core.settings) {
        const std::string key = fmt::format("core.{}", setting.name);
        setting.most == 1 ? settings.flag(key, setting.fallback != 0)
                          : settings.number(key, setting.fallback, 0, setting.most);
    }
}

UnitConfig read_unit(SettingReader& settings, const pz_extension& extension, const pz_unit& unit) {
    const std::string key = fmt::format("{}.{}.", extension.name, unit.name);
    const auto latency = unsigned(settings.number(key + "latency", unit.latency, 1, UINT8_MAX));
    return {&extension,
            unit.name,
            latency,
            unsigned(settings.number(key + "count", unit.count, 1, 4)),
            settings.flag(key + "overlap", unit.overlap),
            unsigned(settings.number(key + "interval", std::clamp(unit.interval, 1U, latency), 1, latency))};
}

unsigned read_port_bytes(SettingReader& settings, const std::string& key, uint32_t default_bits) {
    const auto bits = unsigned(settings.number(key, default_bits, 8, 128));
    if (!std::has_single_bit(bits))
        throw settings.refusal(key, fmt::format("{} is {}; give 8, 16, 32, 64 or 128", key, bits));
    return bits / 8;
}

// An extension's settings are read even while it is off, so that one setting switches it.
void read_extension(SettingReader& settings, const pz_extension& extension, bool on_by_default, AddressMap& map,
                    ChosenCore& chosen, PipelineConfig& pipeline, std::vector<MemorySpec>& memories) {
    const bool enabled = settings.flag(fmt::format("{}.enabled", extension.name), on_by_default);
    if (enabled) chosen.extensions.push_back(&extension);
    for (const pz_unit& unit : std::span{extension.units, extension.unit_count}) {
        const UnitConfig config = read_unit(settings, extension, unit);
        if (enabled) pipeline.units.push_back(config);
    }
    if (const pz_local_memory* local = extension.memory) {
        const MemorySpec memory =
            map.memory(fmt::format("{}.{}", extension.name, local->name), local->base, local->size);
        pipeline.port_bytes[&extension] = read_port_bytes(settings, memory.key + ".port_bits", local->port_bits);
        if (!enabled) return;
        memories.push_back({memory.key, memory.range, true});
        pipeline.memories.push_back(
            {uint32_t(memory.range.begin), uint32_t(memory.range.end - 1), 0, MemoryTiming::Route::Coupled});
    }
}

std::optional<AddressRange> read_device(SettingReader& settings, AddressMap& map, const std::string& key,
                                        AddressRange usual) {
    const auto range = AddressRange::at(uint64_t(map.base(key, int64_t(usual.begin))), usual.size());
    if (!settings.flag(key + ".enabled", false)) return std::nullopt;
    map.claim({key, range});
    return range;
}

// By default, each device is where QEMU's virt board has it.
DeviceSpecs read_devices(SettingReader& settings, AddressMap& map, const std::vector<const pz_device*>& added) {
    DeviceSpecs devices;
    for (const pz_device* record : built_in_devices) {
        const auto usual = AddressRange::at(record->base, record->size);
        if (const auto range = read_device(settings, map, fmt::format("device.{}", record->name), usual))
            devices.of_plugins.push_back({record, *range});
    }
    for (const pz_device* record : added) {
        const std::string key = fmt::format("device.{}", record->name);
        devices.of_plugins.push_back({record, AddressRange::at(uint64_t(map.base(key, record->base)), record->size)});
        map.claim({key, devices.of_plugins.back().range});
    }
    devices.clint = read_device(settings, map, "clint", usual_clint);
    devices.uart = read_device(settings, map, "uart", AddressRange::at(0x1000'0000, 0x100));
    devices.plic = read_device(settings, map, "plic", AddressRange::at(0x0c00'0000, 0x60'0000));
    devices.finisher = read_device(settings, map, "finisher", AddressRange::at(0x10'0000, 0x1000));
    devices.cycles_per_tick = uint32_t(settings.number("clint.cycles_per_tick", 5, 1, 1'000'000));
    devices.uart_interrupt = uint32_t(settings.number("uart.interrupt", 10, 1, Plic::source_count - 1));
    for (const std::string& table : settings.tables_under("stub")) {
        const MemorySpec area = map.memory("stub." + table, std::nullopt, 4);
        map.check_free(area);
        devices.stubs.push_back(
            {area.key, area.range, uint32_t(settings.number(area.key + ".value", 0, INT32_MIN, UINT32_MAX))});
    }
    std::ranges::stable_sort(devices.stubs, {}, [](const StubSpec& stub) { return stub.range.size(); });
    return devices;
}

} // namespace

MachineSpec read_machine_spec(std::string_view toml_text, const std::string& file_name,
                              const std::vector<std::string>& overrides, const std::vector<const pz_extension*>& added,
                              const std::vector<const pz_device*>& added_devices) {
    SettingReader settings{toml_text, file_name};
    for (const std::string& assignment : overrides) settings.override_with(assignment);
    if (settings.number("format", 1, 1, INT32_MAX) > newest_format)
        throw settings.refusal("format", "this file was written for a newer pzsim; upgrade to read it");

    std::string name = settings.text("name", std::filesystem::path{file_name}.stem().string());
    std::string description = settings.text("description", "");
    ChosenCore chosen = read_core(settings);
    read_core_settings(settings, chosen.core);
    const auto clock_hz = uint64_t(settings.number("core.clock_hz", 50'000'000, 1, INT32_MAX));

    AddressMap map{settings};
    std::vector memories{map.memory("ram", 0x8000'0000, 128 << 20)};
    for (const std::string& table : settings.tables_under("memory")) {
        memories.push_back(map.memory("memory." + table, std::nullopt, std::nullopt));
        if (memories.size() > max_memories) {
            throw settings.refusal(memories.back().key + ".base",
                                   fmt::format("a machine has at most {} memories; merge some", max_memories));
        }
    }
    std::vector<MemoryTiming> timings(memories.size());
    std::ranges::transform(memories, timings.begin(), [&](const MemorySpec& memory) {
        return read_memory_timing(settings, memory.key, uint32_t(memory.range.begin), uint32_t(memory.range.end - 1));
    });
    PipelineConfig pipeline = read_pipeline_settings(settings, chosen.core, std::move(timings));
    for (const pz_extension* extension : built_in_extensions)
        read_extension(settings, *extension, false, map, chosen, pipeline, memories);
    for (const pz_extension* extension : added) {
        read_extension(settings, *extension, true, map, chosen, pipeline, memories);
        if (extension->memory == nullptr)
            pipeline.port_bytes[extension] =
                read_port_bytes(settings, fmt::format("{}.port_bits", extension->name), 32);
    }
    check_units(chosen.extensions);
    for (const MemorySpec& memory : memories) map.claim(memory);
    DeviceSpecs devices = read_devices(settings, map, added_devices);
    devices.is_big_endian = chosen.core.is_big_endian;

    MachineSpec spec{std::move(name),
                     std::move(description),
                     clock_hz,
                     ir::InstructionSet{chosen.core, chosen.isa, std::move(chosen.extensions)},
                     Pipeline{std::move(pipeline)},
                     std::move(memories),
                     std::move(devices)};
    spec.guard = read_guard_spec(settings, spec);
    spec.settings = settings.finish();
    return spec;
}

} // namespace pzsim
