// The saved state of the core: its registers, its counts, its pipeline and what has stopped it.
#include "machine/checkpoint/archive.hpp"
#include "machine/system.hpp"

namespace pzsim {
namespace {

using namespace std::string_view_literals;

class PipelineArchiver {
public:
    explicit PipelineArchiver(const MachineSpec& spec)
        : registers_(spec.instructions.registers().registers()), causes_(spec.pipeline.stall_causes()) {
        causes_.resize(size_t(Stall::None), "unused");
        causes_.emplace_back("none");
    }

    void state(const Archive& archive, PipelineState& state) const {
        static_assert(sizeof state == 344, "a new field of PipelineState needs a name here");
        archive.number("bubbles", state.bubbles);
        archive.number("execute_wait", state.execute_wait);
        archive.number("refill_wait", state.refill_wait);
        archive.choice("cause", state.cause, causes_);
        archive.choice("wrong_path", state.wrong_path, causes_);
        archive.number("guess", state.guess);
        archive.number("has_started", state.has_started);
        archive.number("has_turned", state.has_turned);
        archive.number("is_replaying", state.is_replaying);
        archive.number("occupied", state.occupied);
        archive.number("active", state.active, (1U << state.latches.size()) - 1);
        archive.number("job_count", state.job_count, state.jobs.size());
        archive.number("transfer_count", state.transfer_count, state.transfers.size());
        archive.numbers("transfers", state.transfers);
        for (size_t n = 0; n < state.latches.size(); ++n) latch(archive.under("latch", n), state.latches[n]);
        for (size_t n = 0; n < state.jobs.size(); ++n) {
            const Archive job = archive.under("job", n);
            register_set(job, "pending", state.jobs[n].pending);
            job.number("wait", state.jobs[n].wait);
            job.choice("unit", state.jobs[n].unit, causes_);
        }
        cached_fetch(archive.under("fetch"), state.fetch);
        fetch_queue(archive.under("queue"), state.queue);
        const Archive slot = archive.under("delay_slot");
        slot.choice("jump", state.slot.jump, std::array{"none"sv, "not_taken"sv, "branch"sv, "fixed"sv, "computed"sv});
        slot.number("target", state.slot.target);
        slot.number("bubbles", state.slot.bubbles);
    }

private:
    void register_set(const Archive& archive, std::string_view name, ir::RegisterSet& set) const {
        std::string names;
        for (unsigned n = 0; n < registers_.size(); ++n)
            if (set.contains(n)) names += registers_[n].name + ' ';
        archive.text(name, names);
        set = {};
        for (unsigned n = 0; n < registers_.size() && !names.empty(); ++n)
            if ((' ' + names).find(' ' + registers_[n].name + ' ') != std::string::npos) set.insert(n);
    }

    void latch(const Archive& archive, Latch& latch) const {
        register_set(archive, "pending", latch.pending);
        archive.numbers("waits", latch.waits);
        archive.number("bus_cycles", latch.bus_cycles);
        archive.choice("request", latch.request, std::array{"none"sv, "post"sv, "await"sv, "refill"sv});
        archive.choice("use_cause", latch.use_cause, causes_);
        archive.choice("wait_cause", latch.wait_cause, causes_);
        archive.number("result_stage", latch.result_stage);
        archive.number("redirect_stage", latch.redirect_stage, max_stages);
        archive.number("redirect_delay", latch.redirect_delay);
        archive.number("store_slot", latch.store_slot);
        archive.number("store_bytes", latch.store_bytes);
        archive.number("is_access", latch.is_access);
        archive.number("holds_decode", latch.holds_decode);
        archive.number("is_dropped", latch.is_dropped);
        archive.number("ends_here", latch.ends_here);
    }

    void cached_fetch(const Archive& archive, CachedFetchState& fetch) const {
        archive.number("decode_pc", fetch.decode_pc);
        archive.number("execute_pc", fetch.execute_pc);
        archive.number("known_line", fetch.known_line);
        for (size_t n = 0; n < fetch.latches.size(); ++n)
            archive.under("latch", n).choice("cause", fetch.latches[n], causes_);
        archive.number("blocked", fetch.blocked);
        archive.choice("blocked_cause", fetch.blocked_cause, causes_);
        archive.number("decode_guess", fetch.decode_guess);
        archive.number("execute_guess", fetch.execute_guess);
        archive.number("is_resuming", fetch.is_resuming);
        archive.number("is_looked_up", fetch.is_looked_up);
        archive.number("is_stopped", fetch.is_stopped);
        archive.number("must_clear", fetch.must_clear);
    }

    static void fetch_queue(const Archive& archive, FetchQueueState& queue) {
        archive.number("turn_in", queue.turn_in);
        archive.number("words", queue.words);
        archive.number("in_flight", queue.in_flight);
        archive.number("unwanted", queue.unwanted);
        archive.number("is_requesting", queue.is_requesting);
        archive.number("is_fresh", queue.is_fresh);
        archive.number("has_delivered", queue.has_delivered);
        archive.number("refusals", queue.refusals);
    }

    const std::vector<ir::RegisterInfo>& registers_;
    std::vector<std::string> causes_;
};

void archive_tables(const Archive& archive, const PipelineConfig& config, uint32_t* tables) {
    const auto table = [&](std::string_view name, Table which, size_t count) {
        archive.numbers(name, std::span{tables + size_t(which), count});
    };
    const auto cache = [&](const std::string& name, Table which, const std::optional<CacheConfig>& shape) {
        if (!shape) return;
        table(name + ".lines", which, size_t{shape->sets} * shape->ways);
        archive.number(name + ".random", tables[size_t(which) + max_cache_lines]);
    };
    table("store_addresses", Table::StoreAddresses, size_t(Table::InstructionCache));
    cache("icache", Table::InstructionCache, config.icache);
    cache("dcache", Table::DataCache, config.dcache);
    table("predictor.counters", Table::Counters, config.predictor.counters);
    table("predictor.jumps", Table::Jumps, config.predictor.targets);
    table("predictor.targets", Table::Targets, config.predictor.targets);
}

void archive_registers(const Archive& archive, const System& system) {
    for (const ir::RegisterInfo& info : system.spec.instructions.registers().registers()) {
        std::vector<uint64_t> parts(info.parts());
        for (unsigned n = 0; n < parts.size(); ++n)
            parts[n] = system.memory.read_state(info.offset + 8 * n, info.part_bits());
        archive.numbers(info.name, parts);
        for (unsigned n = 0; n < parts.size(); ++n)
            system.memory.write_state(info.offset + 8 * n, info.part_bits(), parts[n]);
    }
}

void archive_counts(const Archive& archive, const Pipeline& pipeline, Hart& hart) {
    archive.number("cycles", hart.cycles);
    archive.number("instructions", hart.instructions);
    size_t cause = 0;
    for (const std::string& name : pipeline.stall_causes()) archive.under("stalls").number(name, hart.counts[cause++]);
    for (size_t n = 0; n < event_names.size(); ++n)
        archive.under("events").number(event_names[n], hart.counts[stall_count + n]);
}

void archive_trap(const Archive& archive, Trap& trap) {
    auto kind = unsigned(trap.kind); // fixed by <pzsim/extension.h>
    archive.number("kind", kind, PZ_TRAP_COUNT - 1);
    trap.kind = pz_trap(kind);
    archive.number("detail", trap.detail);
}

// A stop at an address was the host's wish, and is no part of the guest's state.
void archive_end(const Archive& archive, std::optional<Stop>& end) {
    constexpr std::array reasons{"none"sv, "exit"sv, "fault"sv, "stuck"sv}; // as in StopReason
    Stop stop = end && size_t(end->reason) < reasons.size() ? *end : Stop{StopReason::CycleLimit};
    auto status = uint32_t(stop.status);
    archive.choice("reason", stop.reason, reasons);
    archive.number("status", status);
    archive.text("message", stop.message);
    stop.status = int(status);
    if (archive.is_restoring()) end = stop.reason == StopReason::CycleLimit ? std::nullopt : std::optional{stop};
}

void archive_htif(const Archive& archive, System& system) {
    uint32_t tohost = system.htif ? system.htif->tohost() : 0;
    std::optional<uint32_t> fromhost = system.htif ? system.htif->fromhost() : std::nullopt;
    bool is_present = system.htif.has_value();
    archive.number("present", is_present);
    if (!is_present) return system.htif.reset();
    archive.number("tohost", tohost);
    archive.optional("fromhost", fromhost, [](const Archive& word, uint32_t& at) { word.number("address", at); });
    if (archive.is_restoring()) {
        for (const uint32_t word : {tohost, fromhost.value_or(tohost)})
            if (!system.is_ram(AddressRange::at(word, 8))) throw archive.bad_value("tohost");
        system.htif.emplace(system, tohost, fromhost);
    }
    system.htif->archive(archive);
}

} // namespace

void System::archive(const Archive& archive) {
    const Archive core = archive.under("core");
    core.number("pc", hart.pc);
    core.number("idle", hart.idle);
    core.number("wait_states", hart.wait_states);
    core.number("held_cycles", hart.held_cycles);
    archive_counts(core, spec.pipeline, hart);
    archive_registers(archive.under("register"), *this);
    PipelineArchiver{spec}.state(archive.under("pipeline"), hart.pipeline);
    auto computed_target = uint32_t(memory.read_state(computed_target_offset, 32));
    core.number("computed_target", computed_target);
    memory.write_state(computed_target_offset, 32, computed_target);
    archive_tables(archive.under("table"), spec.pipeline.config(), memory.tables());
    protection.archive(archive.under("protection"));
    guard.archive(archive.under("guard"));
    stack.archive(archive.under("stack"));
    loop_watch_.archive(archive.under("loop_watch"));

    archive_end(archive.under("end"), end);
    const Archive first = archive.under("first_trap");
    archive_trap(first, first_trap.trap);
    first.number("pc", first_trap.pc);
    first.number("instructions", first_trap.instructions);
    archive.optional("last_fault", last_fault, [](const Archive& saved, HandledFault& fault) {
        archive_trap(saved, fault.trap);
        saved.number("pc", fault.state.pc);
        saved.numbers("registers", fault.state.registers);
        saved.number("instructions", fault.instructions);
    });

    bool ends_slice = host.pause == StopReason::SliceEnded;
    archive.number("host.ends_slice", ends_slice);
    archive.number("host.may_act", host.may_act);
    archive.number("host.record_count", host.record_count);
    archive.number("host.interrupt_lines", bus.host_lines);
    for (const Bus::Slot& slot : bus.slots()) slot.device->archive(archive.under("device").under(slot.name));
    input.archive(archive.under("console"));
    linux_calls.archive(archive.under("linux"));
    semihosting.archive(archive.under("semihosting"));
    archive_htif(archive.under("htif"), *this);

    if (!archive.is_restoring()) return;
    host.pause = ends_slice ? std::optional{StopReason::SliceEnded} : std::nullopt;
    next_event = 0; // the events are planned afresh
}

void Protection::archive(const Archive& archive) {
    archive.numbers("pmpaddr", state_.addresses);
    archive.numbers("pmpcfg", state_.configs);
    archive.number("fetches_as_user", state_.fetches_as_user);
    archive.number("accesses_as_user", state_.accesses_as_user);
    if (archive.is_restoring()) update();
}

// A lap under way starts again.
void LoopWatch::archive(const Archive& archive) {
    archive.number("next_start", next_start_);
    if (archive.is_restoring()) lap_.reset();
}

} // namespace pzsim
