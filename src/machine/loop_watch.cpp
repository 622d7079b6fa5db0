#include "machine/loop_watch.hpp"

#include "machine/system.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

constexpr uint64_t longest_lap = 2000;
constexpr uint64_t longest_pause = 1 << 30;

} // namespace

template <class Visit>
bool LoopWatch::all_registers(Visit visit) const {
    for (const ir::RegisterInfo& info : system_.spec.instructions.registers().registers())
        for (unsigned part = 0; part < info.parts(); ++part)
            if (!visit(system_.memory.read_state(info.offset + 8 * part, info.part_bits()))) return false;
    return true;
}

bool LoopWatch::is_back() const {
    if (system_.hart.pc != lap_->pc || system_.hart.instructions == lap_->instructions) return false;
    auto before = lap_->registers.begin();
    return all_registers([&](uint64_t value) { return value == *before++; }) &&
           std::ranges::all_of(lap_->overwritten,
                               [&](auto old) { return system_.read_ram(old.first, 1) == old.second; });
}

void LoopWatch::check() {
    if (!lap_) return;
    if (saw_outside_ || system_.hart.cycles > lap_->last_cycle) return give_up();
    if (!is_back()) return;
    system_.stop(StopReason::Stuck,
                 lap_->polling.empty()
                     ? fmt::format("it repeats a loop that changes nothing, with no interrupt to come; {}", how_to_end)
                     : lap_->polling);
    give_up();
}

uint64_t LoopWatch::plan(uint64_t next_event) {
    const Hart& hart = system_.hart;
    saw_outside_ = false; // looking for interrupts may have read the clock
    if (next_event != never || hart.idle || system_.host.may_act) {
        if (hart.cycles >= next_start_) give_up();
        return never;
    }
    if (hart.cycles < next_start_) return next_start_;
    if (!lap_) {
        lap_ = Lap{hart.pc, hart.instructions, hart.cycles + longest_lap};
        all_registers([&](uint64_t value) {
            lap_->registers.push_back(value);
            return true;
        });
    }
    return 0;
}

void LoopWatch::give_up() {
    lap_.reset();
    next_start_ = system_.hart.cycles + std::min(system_.hart.cycles, longest_pause);
}

void LoopWatch::note_store(AddressRange ram) {
    for (uint64_t at = ram.begin; at < ram.end; ++at) lap_->overwritten.emplace(at, system_.read_ram(Address(at), 1));
}

void LoopWatch::note_steady_read(uint32_t address, uint64_t value, std::string_view cure) {
    lap_->polling = fmt::format("it polls 0x{:08x}, which always reads 0x{:x}; {}", address, value, cure);
}

} // namespace pzsim
