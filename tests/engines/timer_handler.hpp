// An RV32 trap handler for random programs. It sets the timer again, reads the clocks in several ways, and returns to
// where an interrupt came, or to `restart` after any other trap. It changes t0, t1 and t3.
#pragma once

#include <cstdint>
#include <vector>

namespace pzsim::test {

inline std::vector<uint32_t> timer_handler(uint32_t clint, uint32_t ticks, uint32_t restart) {
    enum : uint32_t { zero = 0, t0 = 5, t1 = 6, t3 = 28, mepc = 0x341, mcause = 0x342, mcycle = 0xb00, time = 0xc01 };
    enum : uint32_t { Load = 0x03, Immediate = 0x13, Store = 0x23, Upper = 0x37, System = 0x73 };
    const auto i_type = [](uint32_t opcode, uint32_t function, uint32_t result, uint32_t source, uint32_t number) {
        return number << 20 | source << 15 | function << 12 | result << 7 | opcode;
    };
    const auto lui = [](uint32_t result, uint32_t value) { return (value & ~0xfffU) | result << 7 | Upper; };
    const auto sw = [&](uint32_t value, uint32_t offset, uint32_t base) {
        return i_type(Store, 2, offset, base, value);
    };
    const auto csrr = [&](uint32_t result, uint32_t csr) { return i_type(System, 2, result, zero, csr); };
    constexpr uint32_t skip_three_if_t0_is_negative = 0x0002'c863;
    constexpr uint32_t mret = 0x3020'0073;
    return {lui(t0, clint + 0xc000),
            i_type(Load, 2, t1, t0, -8U), // lw of mtime
            i_type(Load, 0, t3, t0, -8U), // lb
            i_type(Immediate, 0, t1, t1, ticks),
            lui(t0, clint + 0x4000),
            sw(t1, 0, t0),
            sw(zero, 4, t0),
            csrr(t1, ticks % 2 == 0 ? mcycle : time),
            csrr(t0, mcause),
            skip_three_if_t0_is_negative,
            lui(t0, restart + 0x800),
            i_type(Immediate, 0, t0, t0, restart),
            i_type(System, 1, zero, t0, mepc),
            mret};
}

} // namespace pzsim::test
