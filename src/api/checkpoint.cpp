// Saving, restoring and resetting a machine. A reset restores the state of a new one.
#include "api/machine_parts.hpp"
#include "machine/checkpoint/archive.hpp"
#include "machine/checkpoint/contents.hpp"
#include "machine/checkpoint/identity.hpp"
#include "machine/loader.hpp"
#include "support/input_file.hpp"
#include "support/output_file.hpp"

namespace pzsim {
namespace {

std::string field_of(const HostDevice& device) {
    return "host_device." + device.name;
}

} // namespace

Checkpoint Checkpoint::open(const std::filesystem::path& path) {
    constexpr size_t largest_kib = size_t{5} << 20; // the whole address space, and its names
    Checkpoint checkpoint;
    checkpoint.state_ = std::make_shared<const SavedState>(
        SavedState::decode(path.string(), read_input_file(path, "a checkpoint", largest_kib)));
    return checkpoint;
}

Checkpoint Checkpoint::from_bytes(std::string name, std::span<const uint8_t> bytes) {
    Checkpoint checkpoint;
    checkpoint.state_ = std::make_shared<const SavedState>(
        SavedState::decode(std::move(name), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    return checkpoint;
}

void Checkpoint::save(const std::filesystem::path& path) const {
    write_output_file(path.string(), state_->encode());
}

std::vector<uint8_t> Checkpoint::to_bytes() const {
    const std::string bytes = state_->encode();
    return {bytes.begin(), bytes.end()};
}

MachineConfig Checkpoint::config(const std::vector<std::filesystem::path>& plugins) const {
    return MachineConfig::from_text(saved_machine_file(*state_), state_->name, {}, plugins);
}

void Machine::Parts::archive(const Archive& archive) {
    system.archive(archive);
    meter.archive(archive.under("regions"));
}

// A new machine takes the fields first. So a bad one is refused before anything here has changed, and one that an older
// release did not write gets its value at power-on.
void Machine::Parts::adopt(const SavedState& state) {
    const auto fresh = std::make_unique<Parts>(spec, Engine::Reference);
    fresh->system.semihosting.folder = system.semihosting.folder;
    for (const Memory::Loan& loan : system.memory.loans()) fresh->system.memory.add_ram(loan.range);
    fresh->archive(Archive::restoring(state));
    SavedState complete;
    fresh->archive(Archive::saving(complete));

    const bool host_may_act = system.host.may_act;
    archive(Archive::restoring(complete));
    system.host.may_act |= host_may_act;
    if (meter.is_used()) follow_probes();
    engine->forget_past();
}

Checkpoint Machine::checkpoint() const {
    parts_->check_not_running("checkpoint");
    parts_->check_no_leak_check("checkpoint");
    if (parts_->was_cut_short)
        throw Error{"can't save a checkpoint, since the run was broken off within an instruction; stop it between two"};
    const auto state = std::make_shared<SavedState>();
    state->fields["saved_by"] = version();
    save_identity(parts_->system, parts_->image.get(), *state);
    parts_->archive(Archive::saving(*state));
    save_contents(parts_->system, *state);
    for (const auto& entry : parts_->host_devices) {
        const auto device = entry.second.lock();
        if (!device->save) continue;
        const std::vector<uint8_t> bytes = device->save();
        state->fields[field_of(*device)].assign(bytes.begin(), bytes.end());
    }
    Checkpoint checkpoint;
    checkpoint.state_ = state;
    return checkpoint;
}

void Machine::restore(const Checkpoint& checkpoint) {
    parts_->check_not_running("restore");
    parts_->check_no_leak_check("restore");
    const SavedState& state = *checkpoint.state_;
    check_identity(parts_->system, parts_->image.get(), state);
    check_contents(parts_->system, state);
    parts_->adopt(state);
    parts_->was_cut_short = false;
    restore_contents(parts_->system, state);
    for (const auto& entry : parts_->host_devices) {
        const auto device = entry.second.lock();
        const auto saved = state.fields.find(field_of(*device));
        if (device->restore && saved != state.fields.end())
            device->restore({reinterpret_cast<const uint8_t*>(saved->second.data()), saved->second.size()});
    }
}

void Machine::reset() {
    parts_->check_not_running("reset");
    parts_->check_no_leak_check("reset");
    // The levels that the host drives are its own.
    SavedState kept;
    parts_->archive(Archive::saving(kept));
    std::erase_if(kept.fields, [](const auto& field) {
        return field.first != "host.interrupt_lines" && field.first != "device.plic.host_levels";
    });
    parts_->adopt(kept);
    parts_->was_cut_short = false;
    if (parts_->image) start_program(parts_->system, *parts_->image);
    for (const auto& entry : parts_->host_devices)
        if (const auto device = entry.second.lock(); device->reset) device->reset();
}

} // namespace pzsim
