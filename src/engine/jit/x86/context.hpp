// The data that translated code shares with the engine. It lies just before the interpreter's frame.
#pragma once

#include "engine/jit/profile_state.hpp"
#include "engine/jit/x86/host.hpp"
#include "ir/bytecode.hpp"
#include "machine/shadow_memory.hpp"

#include <cstddef>

namespace pzsim::jit::x86 {

struct Context {
    static constexpr size_t target_count = 1 << 18; // few collide in a megabyte of code
    static constexpr size_t link_count = 1 << 17;

    // Ends with an empty one. Ranges that don't fit are left to the reference engine.
    using Windows = std::array<AddressRange, 128>;
    // Where an indirect jump goes on, at index (pc / 2 XOR the number of the jump's pipeline state).
    struct Target {
        Address pc;
        const uint8_t* code;
    };

    std::array<const uint8_t*, link_count> links; // where direct jumps go on whose target had no code yet
    std::array<Target, target_count> targets;
    // The host takes accesses at the same place in two pages for dependent, and the registers end a page.
    alignas(4096) std::array<uint64_t, 1 << 14> spills;
    Windows readable, writable;
    alignas(16) std::array<uint32_t, 4 * stall_vectors> stalls;
    std::array<uint8_t*, ShadowMemory::plane_count> planes;
    uint64_t* counters;
    ProfileState profile;
    // Takes `caller`, a CallOut whose cycles are those that have not been counted, and the budget.
    uint64_t (*call_out)(void*, uint64_t, int64_t) noexcept;
    void* caller;
    std::array<uint64_t, 4> arguments;
    int64_t budget;
    uint64_t span; // for the slow range check
    Address jump_target;
    uint32_t jump_index; // into `targets`, doubled
};

constexpr int32_t context_distance = int32_t(sizeof(Context) + ir::frame_bytes); // below Memory::host()

inline Mem in_context(size_t offset, unsigned bytes) {
    return asmjit::x86::ptr(memory_base, int32_t(offset) - context_distance, bytes);
}

inline Mem spill_place(size_t number) {
    return in_context(offsetof(Context, spills) + 8 * number, 8);
}

} // namespace pzsim::jit::x86
