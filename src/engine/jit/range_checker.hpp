// Guards the loads and stores of a block with as few checks as it can. Accesses at small, bounded distances from one
// value share a check: the fields of a structure, a stack frame, a table that a byte indexes.
#pragma once

#include "engine/jit/optimiser.hpp"
#include "ir/decoder.hpp"
#include "machine/memory.hpp"

#include <functional>

namespace pzsim::jit {

// Translated code may read `readable` and write `writable` by itself.
struct PlainMemory {
    AddressSet readable;
    AddressSet writable;
    AddressSet called_out;       // self-contained devices, and memory of the host that is not direct
    AddressSet assumed_writable; // by the code translated so far
};

// The slower check treats the first and last bytes of the address space as not plain, so that no address wraps around.
constexpr uint32_t wrap_margin = 1U << 16;

class RangeChecker {
public:
    RangeChecker(Block& block, Optimiser& optimiser, PlainMemory& memory)
        : block_(block), optimiser_(optimiser), memory_(memory) {}

    // Of each block.
    void begin();
    // Adds a load or store, after a check if no earlier one can cover it. `likely` is an address that it has used.
    // `back_out` gives the exit to take if the check fails.
    ValueId add_access(MicroOp access, Address likely, const std::function<size_t()>& back_out);
    // The accesses of an exact instruction share a check with no other's, and it covers no more than they touch.
    void begin_instruction(const ir::DecodedInstruction& instruction, bool is_exact);
    // Returns the checks that belong at the start of the block.
    std::span<const ValueId> finish();

private:
    // A value is root + some number in [least, most], modulo 2^32.
    struct Distance {
        std::optional<ValueId> root;
        int64_t least, most;
    };
    // A value is root + (index << shift) + offset, where the index is small.
    struct Sum {
        std::optional<ValueId> root{}, index{};
        uint64_t shift = 0;
        int64_t offset = 0;
    };
    struct Group {
        ValueId root;
        AddressRange window; // the writable stretch around the likely address, or empty
        Address likely;
        int64_t least, end;            // the accessed bytes, from the root
        int64_t least_base, most_base; // the address values, before their offsets are added
    };

    Distance distance_of(ValueId value, unsigned depth) const;
    bool add_terms(Sum& sum, ValueId value, uint64_t shift, unsigned depth) const;
    // Lets the host's addressing do the additions, if they can't wrap around. Returns whether it does.
    bool fold_address(MicroOp& access, const Distance& base);
    bool can_check_at_start(ValueId root, Address likely) const;
    bool is_plain(const Distance& base, const MicroOp& access);

    Block& block_;
    Optimiser& optimiser_;
    PlainMemory& memory_;
    std::vector<Group> groups_; // one for each of the block's checks
    size_t first_open_group_ = 0;
    std::vector<ValueId> early_checks_;

    // Of the present instruction.
    Address pc_ = 0;
    ir::Ops program_;
    size_t first_group_of_instruction_ = 0;
    bool is_exact_ = false;
    bool has_stored_ = false;
    size_t store_group_ = 0;
};

} // namespace pzsim::jit
