#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pzsim {

constexpr size_t max_units = 4;

// Why a cycle retired nothing.
enum class Stall : uint8_t {
    LoadUse,
    MultiplyUse,
    Branch,
    Jump,
    Divide,
    MemoryPort, // a wide access takes several cycles
    Trap,
    Idle,
    Fill,      // before the first instruction and after the last
    FirstUnit, // and one more for each further functional unit
    None = FirstUnit + max_units
};

constexpr std::array<std::string_view, size_t(Stall::FirstUnit)> stall_names{
    "load_use", "multiply_use", "branch", "jump", "divide", "memory_port", "trap", "idle", "fill"};

constexpr size_t stall_count = size_t(Stall::None);

} // namespace pzsim
