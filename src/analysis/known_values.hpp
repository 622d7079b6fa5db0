// Follows instructions without running them, and knows the values that come from constants alone.
#pragma once

#include "ir/instruction_set.hpp"

#include <map>

namespace pzsim {

class KnownValues {
public:
    using Value = std::optional<uint64_t>;
    struct Access {
        bool is_store;
        uint32_t address;
        Value stored;
    };

    explicit KnownValues(const ir::InstructionSet& set) : registers_(set.registers()) {}

    // These take the number of a general register.
    Value get(unsigned index) const { return at(registers_[index].offset); }
    void set(unsigned index, Value value) { state_[registers_[index].offset] = value; }
    void forget_all() { state_.clear(); }

    // Returns the accesses whose addresses are known.
    std::vector<Access> follow(ir::Ops program);

private:
    Value at(uint64_t offset) const { return state_.contains(offset) ? state_.at(offset) : std::nullopt; }

    const ir::RegisterMap& registers_;
    std::map<uint64_t, Value> state_;
};

} // namespace pzsim
