#include "pipeline/data_port.hpp"

#include "ir/alignment.hpp"
#include "pipeline/cache.hpp"

#include <functional>

namespace pzsim {
namespace {

using Misaligned = DataPortConfig::Misaligned;
using Route = MemoryTiming::Route;

// Stores that are in the pipeline together lie closer than this.
constexpr uint32_t store_slots = uint32_t(Table::InstructionCache) - uint32_t(Table::StoreAddresses);

} // namespace

unsigned wait_states_at(const PipelineConfig& config, uint32_t address) {
    for (const MemoryTiming& memory : config.memories)
        if (memory.first <= address && address <= memory.last) return memory.wait_states;
    return 0;
}

bool DataPort::is_free(const PipelineConfig& config, const InstructionTiming& instruction) {
    return !config.has_data_bus() && config.data_port.misaligned != Misaligned::Split &&
           instruction.access.beats == 1 &&
           std::ranges::all_of(config.memories, std::logical_not{}, &MemoryTiming::wait_states);
}

Word DataPort::is_misaligned() const {
    return differ(address() & (ir::alignment_of(next_.access.bytes) - 1), 0);
}

MemoryTiming DataPort::memory(bool may_use_cache) const {
    const auto kind_of = [&](const MemoryTiming& memory) {
        const bool matters = memory.route == Route::Cached ? may_use_cache : config_.has_data_bus();
        return std::pair{matters ? memory.route : Route::Bus, memory.wait_states};
    };
    const MemoryTiming device{0, 0, 0, Route::Bus};
    const auto& memories = config_.memories;
    // One question for all memories of a kind.
    for (auto first = memories.begin(); first != memories.end(); ++first) {
        const auto kind = kind_of(*first);
        if (kind == kind_of(device) || std::ranges::find(memories.begin(), first, kind, kind_of) != first) continue;
        Word is_inside = data_.constant(0);
        for (const MemoryTiming& other : std::span{first, memories.end()})
            if (kind_of(other) == kind)
                is_inside = is_inside | combine(ir::Opcode::AtLeastUnsigned, data_.constant(other.last - other.first),
                                                address() - other.first);
        if (decide(is_inside, Question::InMemory)) return {first->first, first->last, kind.second, kind.first};
    }
    return device;
}

DataPort::Waits DataPort::waits() const {
    const unsigned wait_states = config_.has_data_bus() ? 0 : memory(false).wait_states;
    Waits waits{0, next_.access.beats * (1 + wait_states) - 1, wait_states > 0 ? Stall::WaitState : Stall::MemoryPort};
    if (config_.data_port.misaligned == Misaligned::Split && next_.access.bytes > 1) {
        const Word crosses_a_word = next_.access.bytes == 2 ? equal(address() & 3, 3) : is_misaligned();
        if (decide(crosses_a_word, Question::Misaligned)) waits.request = 1 + wait_states;
    }
    return waits;
}

bool DataPort::overlaps_a_store(const PipelineState& state) const {
    for (const Latch& older : state.latches) {
        if (older.store_bytes == 0) continue;
        const Word stored = data_.read(Table::StoreAddresses, data_.constant(older.store_slot));
        const unsigned reach = next_.access.bytes - 1U;
        if (decide(below(address() ^ stored, 4), Question::SameWordAsStore) &&
            (std::min<unsigned>(next_.access.bytes, older.store_bytes) >= 4 ||
             decide(below(address() + reach - stored, reach + older.store_bytes), Question::SameBytesAsStore)))
            return true;
    }
    return false;
}

Stall DataPort::refill(Latch& latch, unsigned wait_states) const {
    const CacheConfig& cache = *config_.dcache;
    data_.count(Event::DataMiss);
    const unsigned lines = Cache{cache, Table::DataCache, data_}.fill(address(), next_.access.is_store) ? 2 : 1;
    latch.bus_cycles = uint16_t(lines * config_.bus.transfer_cycles(cache.line_bytes / 4, wait_states));
    latch.request = config_.data_port.replays_misses ? Latch::Request::Refill : Latch::Request::Await;
    latch.wait_cause = Stall::DataCache;
    return config_.data_port.replays_misses ? Stall::DataCache : Stall::None;
}

Stall DataPort::route(const PipelineState& state, Latch& latch) const {
    const bool is_store = next_.access.is_store;
    const bool uses_cache = config_.dcache && (!is_store || config_.dcache->writes_back);
    if (is_store && config_.data_port.replays_overlaps) {
        latch.store_slot = uint8_t(next_.pc % store_slots);
        latch.store_bytes = uint8_t(std::min<unsigned>(next_.access.bytes, 4));
        data_.write(Table::StoreAddresses, data_.constant(latch.store_slot), address());
    }
    if (state.is_replaying && uses_cache) return Stall::None;

    // Only cached memory can hit, so the usual case needs no other question.
    if (uses_cache && Cache{*config_.dcache, Table::DataCache, data_}.hits(address(), is_store)) {
        data_.count(Event::DataHit);
        return !is_store && overlaps_a_store(state) ? Stall::StoreOverlap : Stall::None;
    }
    const MemoryTiming memory = this->memory(uses_cache);
    if (memory.route == Route::Coupled) return Stall::None;
    if (memory.route == Route::Cached) {
        const bool traps =
            config_.data_port.misaligned == Misaligned::Trap && decide(is_misaligned(), Question::Misaligned);
        return traps ? Stall::None : refill(latch, memory.wait_states);
    }
    const bool is_posted = is_store && config_.data_port.write_buffer > 0;
    latch.request = is_posted ? Latch::Request::Post : Latch::Request::Await;
    latch.bus_cycles =
        uint16_t(config_.bus.transfer_cycles(std::min((next_.access.bytes + 3U) / 4, 64U), memory.wait_states));
    latch.wait_cause = is_posted ? Stall::WriteBuffer : Stall::WaitState;
    return Stall::None;
}

} // namespace pzsim
