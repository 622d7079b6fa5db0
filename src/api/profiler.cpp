#include "api/loop_sampler.hpp"
#include "api/machine_parts.hpp"
#include "profile/summary.hpp"

namespace pzsim {
namespace {

profile::FunctionMap map_of(const profile::FunctionNames& names) {
    std::vector<Address> entries;
    entries.reserve(names.size());
    for (const auto& [entry, name] : names) entries.push_back(entry);
    return profile::FunctionMap{std::move(entries)};
}

} // namespace

struct Profiler::State {
    explicit State(Machine& machine) : parts(MachineAccess::parts_of(machine)), sampler(machine, parts.system) {}

    MachineAccess::Parts& parts;
    LoopSampler sampler;
    const profile::FunctionNames names = profile::find_functions(*parts.spec, parts.loaded_image("profile"));
    profile::Ledger ledger{parts.system, map_of(names)};
};

Profiler::Profiler(Machine& machine) {
    const MachineAccess::Parts& parts = MachineAccess::parts_of(machine);
    parts.check_not_running("Profiler");
    if (parts.engine->ledger() != nullptr) throw Error{"this machine has a Profiler already; destroy that one first"};
    state_ = std::make_unique<State>(machine);
    state_->ledger.on_loop = [&sampler = state_->sampler] { sampler.note_turn(); };
    parts.engine->set_ledger(&state_->ledger);
}

Profiler::~Profiler() {
    state_->parts.engine->set_ledger(nullptr);
}

Stop Profiler::run(uint64_t cycles) {
    return state_->sampler.run(cycles);
}

Profile Profiler::profile() const {
    MachineAccess::Parts& parts = state_->parts;
    parts.check_not_running("profile");
    parts.engine->flush_ledger();
    Profile result = profile::summarise(state_->ledger, state_->names, parts.system, parts.sources());
    if (result.hottest_loop) state_->sampler.fill(*result.hottest_loop);
    return result;
}

} // namespace pzsim
