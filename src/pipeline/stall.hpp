// What the pipeline model counts.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pzsim {

constexpr size_t max_units = 4;

// Why a cycle executed nothing. The commonest come first, since the JIT adds four neighbours at once.
enum class Stall : uint8_t {
    LoadUse,
    MultiplyUse,
    Branch,
    Jump,
    Divide,
    MemoryPort, // an access takes several cycles
    Multiply,
    ResultUse, // of any other instruction
    Fetch,
    WaitState,
    Execute, // any other instruction takes several cycles
    System,
    InstructionCache,
    DataCache,
    WriteBuffer,
    StoreOverlap,
    Trap,
    Idle,
    Fill,      // before the first instruction and after the last
    FirstUnit, // and one more for each further functional unit
    None = FirstUnit + max_units
};

constexpr std::array<std::string_view, size_t(Stall::FirstUnit)> stall_names{
    "load_use",     "multiply_use",  "branch",     "jump",    "divide", "memory_port", "multiply",
    "result_use",   "fetch",         "wait_state", "execute", "system", "icache_miss", "dcache_miss",
    "write_buffer", "store_overlap", "trap",       "idle",    "fill"};

constexpr size_t stall_count = size_t(Stall::None);

// Numbered on from the stalls, so that one array can count both.
enum class Event : uint8_t {
    Misprediction = stall_count,
    InstructionHit,
    DataHit,
    Prediction,
    InstructionMiss,
    DataMiss,
    End
};

constexpr std::array<std::string_view, size_t(Event::End) - stall_count> event_names{
    "mispredictions", "icache_hits", "dcache_hits", "predictions", "icache_misses", "dcache_misses"};

constexpr size_t counter_count = size_t(Event::End);

} // namespace pzsim
