#include "engines/twins.hpp"

#include "engines/timer_handler.hpp"

#include <fmt/core.h>

namespace pzsim::test {

Twins::Twins(const MachineSpec& spec, uint64_t seed)
    : spec_(spec), dice_(seed),
      code_(random_code(spec.instructions, uint32_t(spec.memories.front().range.begin + 0x1000), dice_)) {
    for (const MemorySpec& memory : spec.memories) {
        const uint64_t size = std::min<uint64_t>(memory.range.size(), 0x6000);
        data_.push_back(AddressRange::at(memory.range.begin, size));
        data_.push_back(AddressRange::at(memory.range.end - size, size));
    }
    std::string noise(0x6000, '\0');
    for (char& byte : noise) byte = char(dice_.bits());
    for_both([&](System& system) {
        for (const AddressRange& range : data_) system.write_ram(Address(range.begin), noise.substr(0, range.size()));
        system.write_ram(code_.addresses[0], code_.bytes);
        system.hart.pc = code_.addresses[0];
    });
    scramble_registers();
    uses_protection_ = spec.settings.contains("core.pmp_entries") && seed % 4 == 0;
    if (dice_.one_in(2)) {
        set_if_present("mtvec", dice_.pick(code_.addresses) & ~3U);
        set_if_present("has_handler", 1);
        set_if_present("evbar", dice_.pick(code_.addresses) - 0x600);
        set_if_present("owns_vectors", 1);
    }
}

void Twins::for_both(const std::function<void(System&)>& change) {
    change(reference_);
    change(jit_);
}

void Twins::set_if_present(std::string_view name, uint32_t value) {
    for (const ir::RegisterInfo& info : spec_.instructions.registers().registers())
        if (info.name == name) for_both([&](System& system) { system.memory.write_state(info.offset, 32, value); });
}

void Twins::scramble_registers() {
    const auto& registers = spec_.instructions.registers().registers();
    for (size_t n = 0; n < registers.size(); ++n) {
        const ir::RegisterInfo& info = registers[n];
        const bool is_data =
            n < spec_.core().register_names.size() || info.bits == 128 || info.name.starts_with("wide");
        for (unsigned part = 0; part < info.parts() && is_data && n != spec_.core().zero_register; ++part) {
            const uint64_t value = dice_.edgy(info.part_bits());
            for_both(
                [&](System& system) { system.memory.write_state(info.offset + 8 * part, info.part_bits(), value); });
        }
    }
    for (const uint16_t index : data_pointers(spec_.core())) aim_pointer(index);
    for (const uint16_t index : code_pointers(spec_.core())) {
        const Address target = dice_.pick(code_.addresses);
        for_both([&](System& system) { system.set_general_register(index, target); });
    }
}

// Mostly well within a memory, but also at its edges, at the code and at a device.
void Twins::aim_pointer(uint16_t index) {
    const AddressRange range = dice_.pick(data_);
    uint64_t address = range.begin + range.size() * 3 / 4 + dice_.below(64) * (dice_.one_in(8) ? 1 : 4);
    if (dice_.one_in(12)) address = (dice_.one_in(2) ? range.begin : range.end) + dice_.below(512) - 256;
    if (dice_.one_in(60)) address = dice_.pick(code_.addresses);
    if (dice_.one_in(has_timer_ ? 10 : 60) && spec_.devices.clint)
        address = spec_.devices.clint->begin + dice_.pick(std::array{0, 0x4000, 0xbff8});
    for_both([&](System& system) { system.set_general_register(index, Address(address)); });
}

// Entry 0 is a small hole in the data or the code, and entry 1 allows the rest. Old rights often come back.
void Twins::change_rights() {
    const bool is_user = dice_.one_in(2);
    const uint64_t hole = dice_.one_in(4) ? dice_.pick(code_.addresses)
                                          : reference_.general_register(dice_.pick(data_pointers(spec_.core())));
    const uint32_t size_bits = (1U << dice_.below(6)) - 1;
    const uint32_t config = 0x1f18 | dice_.below(8) | (dice_.one_in(30) ? 0x80 : 0);
    const bool moves_hole = reference_.protection.read(0x3a0) == 0 || dice_.one_in(3);
    set_if_present("in_user_mode", is_user ? 1 : 0);
    for_both([&](System& system) {
        if (moves_hole) {
            system.protection.write(0x3b0, uint32_t(hole / 4) | size_bits, 2);
            system.protection.write(0x3b1, UINT32_MAX, 2);
            system.protection.write(0x3a0, config, 2);
        }
        system.protection.set_privilege(is_user, is_user);
    });
}

void Twins::start_timer() {
    has_timer_ = true;
    const auto handler = Address(spec_.memories.front().range.begin + 0x800);
    const uint32_t ticks = 10 + dice_.below(dice_.pick(std::array{20, 200}));
    for_both([&](System& system) {
        Address at = handler;
        for (const uint32_t word : timer_handler(Address(spec_.devices.clint->begin), ticks, code_.addresses[0]))
            system.write_ram(std::exchange(at, at + 4), 4, word);
        system.store(Address(spec_.devices.clint->begin + 0x4000), 8, 0);
    });
    set_if_present("mtvec", handler);
    set_if_present("has_handler", 1);
}

void Twins::enable_timer() {
    set_if_present("mie", 0x88);
    set_if_present("mstatus", 0x1888);
    for_both([](System& system) { system.wake(); });
}

void Twins::run_slice() {
    if (has_timer_) enable_timer();
    if (uses_protection_ && dice_.one_in(2)) change_rights();
    if (dice_.one_in(3)) scramble_registers();
    if (reference_.end || dice_.one_in(4)) {
        const Address pc = dice_.pick(code_.addresses);
        set_if_present("waiting", 0);
        for_both([&](System& system) {
            system.end.reset();
            system.hart.idle = false;
            system.hart.pc = pc;
            system.hart.pipeline = spec_.pipeline.reset();
            system.write_ram(code_.addresses[0],
                             system.text_at(AddressRange::at(code_.addresses[0], code_.bytes.size())) == code_.bytes
                                 ? ""
                                 : code_.bytes);
        });
    }
    if (dice_.one_in(40)) {
        const Address probe = dice_.pick(code_.addresses);
        for_both([&](System& system) {
            system.code.add_probe(probe);
            system.on_probe = [&system, &cycles = probe_cycles_[&system == &jit_ ? 1 : 0]] {
                cycles.push_back(system.hart.cycles);
            };
        });
    }
    const uint64_t limit = reference_.hart.cycles + 1 + dice_.below(dice_.pick(std::array{10, 300, 4000, 12000}));
    // Twins with secrets may differ in their data and part ways, so they make no records and run no quanta.
    const bool makes_records = dice_.one_in(2) && !trackers_[0] && limit - reference_.hart.cycles <= 300;
    for_both([&](System& system) {
        system.host.on_record = nullptr;
        if (!makes_records) return;
        system.host.on_record = [&bytes = records_[&system == &jit_ ? 1 : 0]](const InstructionRecord& record) {
            bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
        };
    });
    const bool is_quantum = dice_.one_in(4) && !trackers_[0];
    is_quantum ? jit_engine_.run_quantum(limit) : jit_engine_.run(limit);
    reference_engine_->run(is_quantum ? std::max(limit, jit_.hart.cycles) : limit);
    jit_engine_.flush_ledger();
}

void Twins::profile() {
    std::vector<Address> entries{0};
    const uint64_t usual_length = dice_.pick(std::array{3, 12, 1000});
    for (const Address pc : code_.addresses)
        if (dice_.one_in(usual_length) && pc != 0) entries.push_back(pc);
    reference_engine_->set_ledger(&ledgers_[0].emplace(reference_, profile::FunctionMap{entries}));
    jit_engine_.set_ledger(&ledgers_[1].emplace(jit_, profile::FunctionMap{entries}));
}

std::string Twins::difference_in_profiles() const {
    const profile::Ledger& expected = *ledgers_[0];
    const profile::Ledger& actual = *ledgers_[1];
    if (expected.instructions != actual.instructions) return "the instructions' profiles differ";
    if (expected.tree.contexts != actual.tree.contexts) return "the contexts differ";
    if (expected.tree.arcs != actual.tree.arcs) return "the calls differ";
    if (expected.stack.task != actual.stack.task) return "the call stacks differ";

    profile::Counts whole{};
    std::ranges::copy(reference_.hart.counts, whole.begin());
    whole[profile::retired] = reference_.hart.instructions;
    profile::Counts sum{};
    std::vector<profile::Counts> by_instructions(expected.functions.size());
    std::vector<profile::Counts> by_contexts(expected.functions.size());
    for (const auto& [pc, counts] : expected.instructions) {
        profile::add(sum, counts);
        profile::add(by_instructions[expected.functions.at(pc)], counts);
    }
    for (const auto& context : std::span{expected.tree.contexts}.subspan(1))
        profile::add(by_contexts[context.function], context.self);
    if (by_instructions != by_contexts) return "a function's instructions and its contexts disagree";
    return sum == whole ? "" : "the profile does not add up to the run";
}

void Twins::track_secrets(unsigned origins, bool differ) {
    for_both([&](System& system) {
        trackers_[&system == &jit_ ? 1 : 0].emplace(system, [&system] {
            return std::vector{CodePlace{system.hart.pc, "", "", 0}};
        });
    });
    for (size_t n = 0; n < data_.size(); ++n) {
        // Where the pointers mostly point. The scratchpad comes last.
        const auto secret =
            AddressRange::at(data_[n].begin + data_[n].size() * 3 / 4 + dice_.below(200), 1 + dice_.below(200));
        if (origins == 1 && n + 2 >= data_.size()) break;
        for (uint64_t at = secret.begin; at < secret.end && differ; ++at) jit_.write_ram(Address(at), 1, dice_.edgy(8));
        const bool is_sticky = dice_.one_in(4);
        const bool has_output = dice_.one_in(8) && !differ;
        for (auto& tracker : trackers_) {
            tracker->mark_secret(secret, std::to_string(n % origins), is_sticky);
            if (has_output) tracker->mark_public(AddressRange::at(secret.end, 32), true);
        }
    }
}

bool Twins::has_found(LeakKind kind) const {
    return std::ranges::any_of(trackers_, [&](const auto& tracker) {
        return std::ranges::count(tracker->findings(), kind, &Finding::kind) > 0;
    });
}

bool Twins::has_trapped() const {
    return reference_.end || jit_.end ||
           reference_.hart.counts[size_t(Stall::Trap)] + jit_.hart.counts[size_t(Stall::Trap)] > 0;
}

std::string Twins::difference_in_time() const {
    const Hart& expected = reference_.hart;
    const Hart& actual = jit_.hart;
    if (expected.pc != actual.pc || expected.cycles != actual.cycles || expected.instructions != actual.instructions) {
        return fmt::format("pc {:x} after {} cycles and {} instructions, but the JIT has {:x}, {} and {}", expected.pc,
                           expected.cycles, expected.instructions, actual.pc, actual.cycles, actual.instructions);
    }
    if (expected.counts != actual.counts) return "the stalls or the events differ";
    if (reference_.end.has_value() != jit_.end.has_value()) return "only one has ended";
    if (reference_.stack.peak_bytes() != jit_.stack.peak_bytes()) return "the peak stack use differs";
    if (probe_cycles_[0] != probe_cycles_[1]) return "the probes were reached in different cycles";
    PipelineState pipeline = actual.pipeline;
    pipeline.last_executed = expected.pipeline.last_executed; // the JIT forgets it sooner
    if (records_[0] != records_[1]) return "the records differ";
    if (expected.pipeline != pipeline) return "the pipelines differ";
    const Table end = spec_.pipeline.events().empty() ? Table::InstructionCache : Table::End;
    if (std::memcmp(reference_.memory.tables(), jit_.memory.tables(), 4 * size_t(end)) != 0)
        return "the caches or the predictors differ";
    return "";
}

std::string Twins::difference_in_registers(uint32_t distance, bool skip_secret) const {
    for (const ir::RegisterInfo& info : spec_.instructions.registers().registers()) {
        for (unsigned part = 0; part < info.parts(); ++part) {
            const auto read = [&](uint32_t below) {
                const uint32_t offset = info.offset + 8 * part - below;
                return std::pair{reference_.memory.read_state(offset, info.part_bits()),
                                 jit_.memory.read_state(offset, info.part_bits())};
            };
            const auto [expected, actual] = read(distance);
            const auto [one_mask, other_mask] = read(secrets::mask_distance);
            if (((expected ^ actual) & ~(skip_secret ? one_mask | other_mask : 0)) != 0)
                return fmt::format("{} (shadow {}) is {:x}, but the JIT has {:x}", info.name, distance, expected,
                                   actual);
        }
    }
    return "";
}

std::string Twins::difference() const {
    std::string text = difference_in_time();
    for (const uint32_t distance : {0U, secrets::mask_distance, secrets::label_distance})
        text += difference_in_registers(distance, false);
    for (const AddressRange& range : data_) {
        if (reference_.text_at(range) != jit_.text_at(range))
            text += fmt::format("the memory at {:x} differs", range.begin);
        for (const secrets::Plane plane : {secrets::Mask, secrets::Label}) {
            const auto shadow = [&](const System& system) {
                return system.memory.shadow()->plane(plane) + range.begin;
            };
            if (trackers_[0] && std::memcmp(shadow(reference_), shadow(jit_), range.size()) != 0)
                text += fmt::format("the shadow of {:x} differs", range.begin);
        }
    }
    if (ledgers_[0]) text += difference_in_profiles();
    if (trackers_[0] && trackers_[0]->findings() != trackers_[1]->findings()) text += "the findings differ";
    return text;
}

std::string Twins::public_difference() const {
    std::string text = difference_in_time() + difference_in_registers(0, true);
    for (const AddressRange& range : data_) {
        for (uint64_t at = range.begin; at < range.end && text.empty(); ++at) {
            const int secret =
                reference_.memory.shadow()->plane(secrets::Mask)[at] | jit_.memory.shadow()->plane(secrets::Mask)[at];
            if (((reference_.memory.host()[at] ^ jit_.memory.host()[at]) & ~secret) != 0)
                text = fmt::format("the byte at {:x} differs", at);
        }
    }
    return text;
}

std::string Twins::listing() const {
    std::string text;
    for (const Address pc : code_.addresses)
        text += fmt::format("{:x}: {}\n", pc, spec_.instructions.disassemble(uint32_t(reference_.read_ram(pc, 4)), pc));
    return text;
}

} // namespace pzsim::test
