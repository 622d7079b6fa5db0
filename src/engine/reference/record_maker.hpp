// Fills in the record of an instruction, from the machine before and after it executes.
#pragma once

#include "machine/system.hpp"

namespace pzsim {

void note_access(InstructionRecord& record, const Memory& memory, Address address, unsigned bytes, uint64_t value,
                 bool is_store);

class RecordMaker {
public:
    explicit RecordMaker(System& system) : system_(system) {}

    InstructionRecord& begin(const CachedInstruction& instruction);
    const InstructionRecord& finish(unsigned cycles_to_retire);

private:
    // The general registers of an instruction word.
    struct Registers {
        std::optional<uint32_t> word{};
        std::optional<uint8_t> first{}, second{}, result{};
    };

    Registers registers_of(const CachedInstruction& instruction) const;
    void read(std::optional<uint8_t> number, uint8_t& address, uint32_t& value) const;

    System& system_;
    const ir::RegisterInfo* registers_ = system_.spec.instructions.registers().registers().data();
    std::vector<Registers> known_; // by a hash of the word
    std::optional<uint8_t> result_;
    uint64_t instructions_ = 0;
    InstructionRecord record_{};
};

} // namespace pzsim
