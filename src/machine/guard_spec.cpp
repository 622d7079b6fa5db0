#include "machine/guard_spec.hpp"

#include "catalog.hpp"
#include "machine/machine_spec.hpp"
#include "machine/setting_reader.hpp"

#include <fmt/core.h>

namespace pzsim {

GuardSpec read_guard_spec(SettingReader& settings, const MachineSpec& machine) {
    using Policy = GuardSpec::Policy;
    GuardSpec guard;
    guard.policy = Policy(settings.choice("zone.guard", {"none", "erase", "partition", "exclusive", "privileged"}));
    guard.partitions = unsigned(settings.number("zone.partitions", 2, 1, 256));
    const auto scratchpad = std::ranges::find(machine.memories, "zone.scratchpad", &MemorySpec::key);
    // Without the zone there is nothing to guard, so one setting still switches it off.
    if (scratchpad == machine.memories.end()) guard.policy = Policy::None;
    if (guard.policy == Policy::None) return guard;

    guard.scratchpad = scratchpad->range;
    guard.port_bits = 8 * machine.pipeline.config().port_bytes.at(&zone::extension);
    for (const ir::RegisterMap::File& file : machine.instructions.own_files(zone::extension))
        for (unsigned n = 0; n < file.count; ++n) guard.registers.insert(file.first + n);

    if (guard.policy == Policy::Partition && guard.partition_of(0).size() == 0) {
        throw settings.refusal(settings.later_of("zone.scratchpad.size", "zone.partitions"),
                               fmt::format("a scratchpad of {} bytes can't hold {} partitions of at least 16; lower "
                                           "zone.partitions or raise zone.scratchpad.size",
                                           guard.scratchpad.size(), guard.partitions));
    }
    const auto core_settings = machine.core().settings;
    const bool has_user_mode = std::ranges::count(core_settings, "user_mode", &CoreSetting::name) != 0 &&
                               settings.flag("core.user_mode", true);
    if (guard.policy == Policy::Privileged && !has_user_mode) {
        throw settings.refusal("zone.guard", "zone.guard is 'privileged', but this core has no user mode, so all code "
                                             "is privileged; choose erase, partition or exclusive");
    }
    return guard;
}

} // namespace pzsim
