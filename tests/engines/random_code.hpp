// Random machine code for any instruction set, made from its records. It loops for ever, and may trap.
#pragma once

#include "ir/instruction_set.hpp"

#include <random>

namespace pzsim::test {

class Dice {
public:
    explicit Dice(uint64_t seed) : generator_(seed) {}

    uint64_t bits() { return generator_(); }
    uint32_t below(size_t bound) { return uint32_t(bits() % bound); }
    bool one_in(size_t bound) { return below(bound) == 0; }
    auto pick(const auto& items) { return items[below(std::size(items))]; }
    // Favours the values at which arithmetic goes wrong.
    uint64_t edgy(unsigned width);

private:
    std::mt19937_64 generator_;
};

// The code leaves these alone, apart from calls, so that the test can keep them pointing at data and at code.
std::array<uint16_t, 3> data_pointers(const Core& core);
std::array<uint16_t, 2> code_pointers(const Core& core);

struct RandomCode {
    std::string bytes;
    std::vector<uint32_t> addresses; // of the instructions
};

RandomCode random_code(const ir::InstructionSet& set, uint32_t start, Dice& dice);

// Its instructions stand for random micro-ops, among them the idioms that the JIT treats specially.
extern const pz_extension random_micro_ops;

} // namespace pzsim::test
