#include "engine/jit/host_code.hpp"

#include "engine/jit/call_out.hpp"
#include "engine/jit/x86/region_emitter.hpp"
#include "machine/system.hpp"

namespace pzsim::jit {
namespace {

using x86::Context;

constexpr size_t arena_bytes = size_t{256} << 20;
// One region takes less than the rest of the links or of the jump classes.
constexpr size_t region_headroom = 8192;

static_assert(sizeof(Context) <= Memory::engine_bytes);

void fill(Context::Windows& windows, const AddressSet& set) {
    size_t count = 0;
    for (const AddressRange& range : set.ranges()) {
        const AddressRange inner{std::max<uint64_t>(range.begin, wrap_margin),
                                 std::min(range.end, address_space_bytes - wrap_margin)};
        if (inner.begin < inner.end && count + 1 < windows.size()) windows[count++] = inner;
    }
    windows[count] = {};
}

// Four counters at a time, and only those in use, since a short quantum would spend a fifth of its time here.
[[gnu::target("avx2")]] void add_counts(Hart& hart, const x86::Runtime& runtime, int32_t cycles, const Cost& rest) {
    using Narrow [[gnu::vector_size(16)]] = int32_t;
    using Wide [[gnu::vector_size(32)]] = int64_t;
    constexpr size_t whole_vectors = counter_count / 4;
    static_assert(stall_count <= 4 * whole_vectors);
    const Context& context = runtime.context;
    Narrow stalls{};
#pragma GCC unroll 8
    for (int32_t n = 0; n < int32_t(4 * whole_vectors); n += 4) {
        if ((runtime.used_vectors >> n / 4 & 1) == 0) continue;
        Narrow counted, uncounted;
        Wide totals;
        std::memcpy(&counted, &context.stalls[n], sizeof counted);
        std::memcpy(&uncounted, &rest.counts[n], sizeof uncounted);
        std::memcpy(&totals, &hart.counts[n], sizeof totals);
        totals += __builtin_convertvector(counted + uncounted, Wide);
        std::memcpy(&hart.counts[n], &totals, sizeof totals);
        stalls += (counted + uncounted) & (Narrow{0, 1, 2, 3} + n < int32_t{stall_count});
    }
    for (size_t n = 4 * whole_vectors; n < counter_count; ++n)
        hart.counts[n] += context.stalls[n] + uint32_t(rest.counts[n]);
    hart.cycles += uint64_t(cycles + rest.cycles);
    hart.instructions += uint64_t(cycles + rest.cycles - stalls[0] - stalls[1] - stalls[2] - stalls[3]);
}

} // namespace

struct HostCode::Parts {
    Parts(System& machine, Convention standard)
        : system(machine),
          runtime(*reinterpret_cast<Context*>(memory.host() - x86::context_distance), std::move(standard)) {
        runtime.context.caller = this;
        runtime.context.call_out = call_out;
    }

    static uint64_t call_out(void* caller, uint64_t packed, int64_t budget) noexcept {
        Parts& parts = *static_cast<Parts*>(caller);
        const auto call = std::bit_cast<CallOut>(packed);
        const Context& context = parts.runtime.context;
        const uint64_t cycles_at_entry = parts.hart.cycles;
        parts.hart.cycles += uint64_t(context.budget - budget + call.cycles);
        const uint64_t result = answer(parts.system, call, context.arguments);
        parts.hart.cycles = cycles_at_entry;
        return result;
    }

    // Pages are writable only while this runs, and not executable then.
    template <class Emit>
    void add(Emit emit) {
        const Code start = arena.data() + used;
        x86::Assembler assembler{start};
        emit(assembler);
        const std::span<const uint8_t> bytes = assembler.bytes();
        if (bytes.size() > arena_bytes - used)
            throw std::logic_error{"a region outgrew the JIT; use --engine reference"};
        arena.open(used, bytes.size(), Mapping::Access::ReadWrite);
        std::ranges::copy(bytes, arena.data() + used);
        arena.open(used, bytes.size(), Mapping::Access::ReadExecute);
        used += (bytes.size() + 63) / 64 * 64;
    }

    System& system;
    Memory& memory = system.memory;
    Hart& hart = system.hart;
    x86::Runtime runtime;
    Mapping arena{arena_bytes};
    size_t used = 0;
    Departure computed{}; // the last whose address was
};

bool HostCode::is_supported() {
    // Every processor with BMI2 also has LZCNT and MOVBE.
    return __builtin_cpu_supports("bmi2") != 0 && __builtin_cpu_supports("avx2") != 0;
}

HostCode::HostCode(System& system, Convention standard) : parts_(std::make_unique<Parts>(system, std::move(standard))) {
    x86::Runtime& runtime = parts_->runtime;
    runtime.is_big_endian = system.memory.is_big_endian();
    parts_->add([&](x86::Assembler& a) { runtime.routines = x86::Routines::emit(a, runtime.standard); });
}

HostCode::~HostCode() = default;

bool HostCode::is_full(size_t cache_bytes) const {
    const x86::Runtime& runtime = parts_->runtime;
    return parts_->used > cache_bytes || runtime.link_count() + region_headroom > Context::link_count ||
           runtime.jump_states.size() + region_headroom > Context::target_count;
}

std::vector<Code> HostCode::translate(const Region& region) {
    if (const auto& shadow = parts_->memory.shadow()) {
        Context& context = parts_->runtime.context;
        for (size_t n = 0; n < context.planes.size(); ++n) context.planes[n] = shadow->plane(n);
        context.counters = shadow->counters();
    }
    std::vector<Code> entrances;
    parts_->add([&](x86::Assembler& a) { entrances = x86::emit_region(a, parts_->runtime, region); });
    return entrances;
}

void HostCode::link(Point point, Code code) {
    parts_->runtime.set(parts_->runtime.link_to(point, false), code);
}

void HostCode::link_checked(Point point, Code code) {
    parts_->runtime.set(parts_->runtime.link_to(point, true), code);
}

void HostCode::add_target(Point point, Code code) {
    parts_->runtime.add_target(point, code);
}

void HostCode::set_plain_memory(const PlainMemory& memory) {
    fill(parts_->runtime.context.readable, memory.readable);
    fill(parts_->runtime.context.writable, memory.writable);
}

ProfileState& HostCode::profile_state() {
    return parts_->runtime.context.profile;
}

Departure& HostCode::run(Code code, int32_t budget) {
    x86::Runtime& runtime = parts_->runtime;
    Context& context = runtime.context;
    context.budget = budget;
    const auto enter = reinterpret_cast<uint32_t (*)(uint8_t*, Code)>(const_cast<uint8_t*>(runtime.routines.enter));
    const uint32_t number = enter(parts_->memory.host(), code);

    const auto cycles = int32_t(budget - context.budget);
    if (number != x86::Routines::missed_target) {
        auto& [departure, cost] = runtime.departures[number];
        add_counts(parts_->hart, runtime, cycles, cost);
        if (departure.reason != Departure::IndirectHandover) return departure;
        return parts_->computed = {Departure::Handover, {context.jump_target, departure.point.state}};
    }
    add_counts(parts_->hart, runtime, cycles, {});
    const size_t jump_class = (context.jump_index ^ context.jump_target) / 2 % Context::target_count;
    return parts_->computed = {Departure::IndirectJump, {context.jump_target, runtime.jump_states[jump_class]}};
}

} // namespace pzsim::jit
