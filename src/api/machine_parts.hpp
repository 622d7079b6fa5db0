// What a Machine is made of, for the classes of the API that work on one.
#pragma once

#include "analysis/backtrace.hpp"
#include "analysis/region_meter.hpp"
#include "analysis/secrets/tracker.hpp"
#include "engine/engine.hpp"
#include "machine/elf_image.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace pzsim {

struct Machine::Parts {
    Parts(std::shared_ptr<const MachineSpec> machine, Engine kind)
        : spec(std::move(machine)), system(*spec), engine(make_engine(kind, system)) {}

    // `action` is what needs it, such as "trace".
    const ElfImage& loaded_image(std::string_view action) const {
        if (!image) throw Error{fmt::format("can't {} yet; load the firmware first", action)};
        return *image;
    }

    void check_ram(Address address, size_t size) const {
        if (system.is_ram(AddressRange::at(address, size))) return;
        throw Error{fmt::format("machine {} has no RAM for {} bytes at 0x{:08x}", spec->name, size, address)};
    }

    std::vector<std::string> register_names() const {
        std::vector<std::string> names;
        for (const ir::RegisterInfo& info : spec->instructions.registers().registers()) names.push_back(info.name);
        for (const RegisterView& view : spec->core().views) names.emplace_back(view.name);
        return names;
    }

    const RegisterView* find_view(std::string_view name, unsigned part) const {
        const auto found = std::ranges::find(spec->core().views, name, &RegisterView::name);
        if (found == spec->core().views.end()) return nullptr;
        if (part > 0) throw Error{fmt::format("register {} has 32 bits, so it has no part {}", name, part)};
        return &*found;
    }

    const ir::RegisterInfo& find_register(std::string_view name, unsigned part) const {
        const auto& registers = spec->instructions.registers().registers();
        const auto found = std::ranges::find(registers, name, &ir::RegisterInfo::name);
        if (found == registers.end()) {
            throw Error{fmt::format("machine {} has no register '{}'; {}register_names() lists them", spec->name, name,
                                    suggestion(name, register_names()))};
        }
        if (part >= found->parts())
            throw Error{fmt::format("register {} has {} bits, so it has no part {}", name, found->bits, part)};
        return *found;
    }

    void follow_probes() {
        system.on_probe = [this] {
            meter.at_probe();
            system.check_stops();
            system.check_target();
            if (on_probe) on_probe();
        };
    }

    // `what` is the name of a function of Machine.
    void check_not_running(std::string_view what) const {
        if (is_running)
            throw Error{fmt::format("{}() can't be called from a callback; end the slice, and call it then", what)};
    }
    // For what the leak check's shadow of memory can't follow.
    void check_no_leak_check(std::string_view what) const {
        if (tracker) throw Error{fmt::format("{}() can't be used during a leak check; do without one of them", what)};
    }

    // Runs the engine through `go`, and says how that ended.
    template <class Go>
    Stop run(Go go);
    Stop take_stop(uint64_t start);
    void jump(Address pc);
    void archive(const Archive& archive);
    // Takes all but memory and the host's devices from `state`, and what that lacks from a new machine.
    void adopt(const SavedState& state);

    // The firmware must be loaded.
    Backtracer& backtracer() { return known_code ? *known_code : known_code.emplace(system, *image); }
    const SourceMap& sources() { return backtracer().sources(); }
    std::vector<CodePlace> backtrace() { return backtracer().stack(system.call_state()); }

    std::shared_ptr<const MachineSpec> spec;
    System system;
    std::unique_ptr<ExecutionEngine> engine;
    RegionMeter meter{system};
    std::shared_ptr<const ElfImage> image;
    std::optional<Backtracer> known_code; // made when it is first needed
    std::optional<secrets::Tracker> tracker;
    std::map<std::string, std::weak_ptr<const HostDevice>> host_devices; // the bus owns them
    std::function<void()> on_probe;                                      // of a trace
    bool is_running = false;
    bool was_cut_short = false; // by an exception from the console or a trace
};

struct MachineAccess {
    using Parts = Machine::Parts;
    static Parts& parts_of(const Machine& machine) { return *machine.parts_; }
};

} // namespace pzsim
