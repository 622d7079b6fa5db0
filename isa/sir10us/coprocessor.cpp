// SIR10US's co-processor, as a device. It has no datapath: a command takes its operands when it is accepted, and its
// result appears once the cycles that the paper's Table I gives have passed.
#include "catalog.hpp"
#include "fields.hpp"

#include <pzsim/plugin.h>

#include <algorithm>

namespace pzsim::sir10us {
namespace {

// Where the paper gives a mean, the time follows the steps. Half of all sums need p subtracted, which makes 46, and
// an inversion takes 485.8 steps on average, which makes 33,000.
constexpr uint32_t f2m_add_cycles = 35, f2m_square_cycles = 122, f2m_multiply_cycles = 574, f2m_invert_cycles = 34'861;
constexpr uint32_t fp_add_cycles = 38, fp_reduce_cycles = 16, fp_subtract_cycles = 38, fp_multiply_cycles = 15'929;
constexpr uint32_t fp_invert_cycles = 451, fp_invert_step_cycles = 67;
// The paper gives no time for these two.
constexpr uint32_t move_cycles = f2m_add_cycles, test_bit_cycles = 2;

struct Command {
    uint32_t operation, d, a, b;

    explicit Command(uint32_t word) : operation(word >> 24), d(word >> 16 & 255), a(word >> 8 & 255), b(word & 255) {}
    bool is_valid() const {
        const uint32_t second = operation == PZ_B233_TEST_BIT ? 0 : b;
        return operation >= PZ_F2M_ADD && operation <= PZ_B233_TEST_BIT && std::max({d, a, second}) < PZ_B233_OPERANDS;
    }
};

struct Work {
    Element result;
    uint32_t cycles;
};

// Checkpoints hold this as it is.
struct State {
    std::array<Element, PZ_B233_OPERANDS> operands;
    Element result;
    uint64_t idle_from;
    uint32_t command; // the last that was accepted
    uint32_t status;
    uint32_t busy_cycles;
};

Work work_for(const State& state, Command command) {
    const Element& a = state.operands[command.a];
    const Element& b = state.operands[command.b % PZ_B233_OPERANDS];
    const auto counted = [](const Counted& result, uint32_t fixed, uint32_t each_step) {
        return Work{result.value, fixed + each_step * result.steps};
    };
    switch (command.operation) {
    case PZ_F2M_ADD: return {binary_sum(a, b), f2m_add_cycles};
    case PZ_F2M_SQUARE: return {binary_product(a, a), f2m_square_cycles};
    case PZ_F2M_MULTIPLY: return {binary_product(a, b), f2m_multiply_cycles};
    case PZ_F2M_INVERT: return {binary_inverse(a), f2m_invert_cycles};
    case PZ_FP_ADD: return counted(prime_sum(a, b), fp_add_cycles, fp_reduce_cycles);
    case PZ_FP_SUBTRACT: return {prime_difference(a, b), fp_subtract_cycles};
    case PZ_FP_MULTIPLY: return {prime_product(a, b), fp_multiply_cycles};
    case PZ_FP_INVERT: return counted(prime_inverse(a), fp_invert_cycles, fp_invert_step_cycles);
    case PZ_B233_MOVE: return {a, move_cycles};
    default: return {{a[command.b / 32] >> command.b % 32 & 1}, test_bit_cycles};
    }
}

void finish(State& state) {
    const Command command{state.command};
    state.status &= ~PZ_B233_BUSY;
    if (command.operation == PZ_B233_TEST_BIT) {
        state.status = (state.status & ~PZ_B233_BIT) | (state.result[0] != 0 ? PZ_B233_BIT : 0);
        return;
    }
    if (command.operation == PZ_F2M_INVERT || command.operation == PZ_FP_INVERT)
        std::fill(state.operands.begin() + PZ_B233_FIRST_TEMPORARY, state.operands.end(), Element{});
    state.operands[command.d % PZ_B233_OPERANDS] = state.result;
}

bool start(State& state, uint32_t word, uint64_t cycle) {
    const Command command{word};
    if (!command.is_valid()) return false;
    if ((state.status & PZ_B233_BUSY) != 0) {
        state.status |= PZ_B233_REFUSED;
        return true;
    }
    const Work work = work_for(state, command);
    state.result = work.result;
    state.idle_from = cycle + work.cycles;
    state.command = word;
    state.status = (state.status & ~PZ_B233_REFUSED) | PZ_B233_BUSY;
    state.busy_cycles += work.cycles;
    return true;
}

// A word covers two of the RAM's 16-bit entries, one on each port.
bool access(void* memory, pz_device_access* access) {
    State& state = *static_cast<State*>(memory);
    if (access->bytes != 4 || access->offset % 4 != 0) return false;
    if ((state.status & PZ_B233_BUSY) != 0 && access->cycle >= state.idle_from) finish(state);
    const auto written = uint32_t(access->value);
    switch (access->offset) {
    case offsetof(pz_b233_registers, command):
        access->value = state.command;
        return !access->is_write || start(state, written, access->cycle);
    case offsetof(pz_b233_registers, status): access->value = state.status; return !access->is_write;
    case offsetof(pz_b233_registers, busy_cycles): access->value = state.busy_cycles; return !access->is_write;
    default:
        uint32_t& word = state.operands[access->offset / sizeof(Element)][access->offset / 4 % PZ_B233_WORDS];
        access->value = word = access->is_write ? written : word;
        return true;
    }
}

} // namespace

constexpr pz_device coprocessor{"b233",  0x7000'0000, sizeof(pz_b233_registers), sizeof(State), access,
                                nullptr, nullptr};

} // namespace pzsim::sir10us
