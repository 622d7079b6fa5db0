#include "engines/random_code.hpp"

#include "ir/decoder.hpp"
#include "ir/simplify.hpp"

#include <utility>

namespace pzsim::test {
namespace {

using Entry = ir::InstructionSet::Entry;

bool is_jump(pz_timing timing) {
    return timing == PZ_TIMING_BRANCH || timing == PZ_TIMING_JUMP || timing == PZ_TIMING_INDIRECT_JUMP;
}

pz_timing timing_of(const Entry& entry) {
    return entry.encoding.record().timing;
}

class Generator {
public:
    Generator(const ir::InstructionSet& set, Dice& dice) : set_(set), dice_(dice) {
        for (const uint16_t index : data_pointers(set.core())) reserved_.insert(index);
        for (const uint16_t index : code_pointers(set.core())) reserved_.insert(index);
        // Few registers make many hazards; many make the JIT run out of its own.
        const size_t scarcity = dice.pick(std::array{1, 1, 2, 4});
        for (uint32_t index = 0; index < set.core().register_names.size(); ++index)
            if (!reserved_.contains(index) && (index == 10 || dice.one_in(scarcity))) pool_.push_back(index);

        const size_t jump_rarity = dice.pick(std::array{1, 3, 40});
        const pz_extension* favourite =
            &set.extension_of(dice.one_in(2) ? set.entries().back() : dice.pick(set.entries()));
        for (const Entry& entry : set.entries()) {
            const pz_timing timing = entry.encoding.record().timing;
            const bool is_rare = timing == PZ_TIMING_SYSTEM || timing == PZ_TIMING_INDIRECT_JUMP;
            size_t weight = &set.extension_of(entry) != favourite ? 1 : 1 + 100 / favourite->instruction_count;
            if (is_rare || is_jump(timing)) weight = dice.one_in(is_rare ? 4 * jump_rarity : jump_rarity) ? 1 : 0;
            choices_.insert(choices_.end(), weight, &entry);
        }
    }

    RandomCode generate(uint32_t start) {
        std::vector<const Entry*> entries(dice_.pick(std::array{4, 12, 30, 80, 400}));
        for (const Entry*& entry : entries) entry = dice_.pick(choices_);
        closing_jump_ = entries.size() - (set_.core().delay_slot_bytes > 0 ? 2 : 1);
        entries[closing_jump_] = &*std::ranges::find(set_.entries(), PZ_TIMING_JUMP, timing_of);
        if (set_.core().delay_slot_bytes > 0) clear_slots(entries);
        for (const Entry* entry : entries)
            code_.addresses.push_back(std::exchange(start, start + entry->encoding.length()));

        for (size_t n = 0; n < entries.size(); ++n) {
            const uint32_t word = instruction(*entries[n], n);
            for (uint32_t byte = 0; byte < entries[n]->encoding.length(); ++byte)
                code_.bytes += char(word >> 8 * (set_.core().is_big_endian ? 3 - byte : byte));
        }
        return std::move(code_);
    }

private:
    // A jump in a delay slot traps, so few are left there.
    void clear_slots(std::vector<const Entry*>& entries) {
        for (size_t n = 0; n + 1 < entries.size(); ++n) {
            const Entry*& changed = entries[n + 1 == closing_jump_ ? n : n + 1];
            while (is_jump(timing_of(*entries[n])) && is_jump(timing_of(*entries[n + 1])) && !dice_.one_in(100))
                changed = dice_.pick(choices_);
        }
    }

    // Where the entry can't be made to behave, another of its length takes its place.
    uint32_t instruction(const Entry& wanted, size_t position) {
        const uint32_t pc = code_.addresses[position];
        for (const Entry* entry = &wanted;; entry = dice_.pick(choices_)) {
            for (int attempt = 0; attempt < 20 && entry->encoding.length() == wanted.encoding.length(); ++attempt) {
                uint32_t word = entry->encoding.fixed_bits();
                for (const pz_operand& operand : ir::operands_of(*entry->encoding.record().format))
                    word |= operand_bits(entry->encoding, operand, position);
                if (set_.find(word) == entry && behaves(ir::Decoder{set_}.decode(word, pc))) return word;
            }
        }
    }

    bool behaves(const ir::DecodedInstruction& instruction) const {
        if (set_.core().secret_mark(instruction.word)) return false; // it would mark gigabytes
        for (const ir::MicroOp& op : instruction.program) {
            const auto target =
                op.opcode == ir::Opcode::JumpIf ? ir::constant_value(instruction.program, op.input[1]) : std::nullopt;
            if (target && (*target == instruction.pc || !std::ranges::binary_search(code_.addresses, *target)))
                return false;
        }
        return is_jump(instruction.record->timing) || !instruction.writes.meets(reserved_);
    }

    uint32_t operand_bits(const ir::Encoding& encoding, const pz_operand& operand, size_t position) {
        const uint32_t pc = code_.addresses[position];
        const pz_timing timing = encoding.record().timing;
        const auto encode = [&](uint32_t value) {
            uint32_t bits = 0;
            encoding.for_each_place(operand,
                                    [&](auto place) { bits |= (value >> place.value_bit & 1) << place.word_bit; });
            return bits;
        };
        // Operands are adjusted by small amounts, if at all.
        const auto search = [&](uint32_t wanted, uint32_t near) {
            for (uint32_t less = 0; less <= 8; ++less)
                if (encoding.value(operand, encode(near - less), pc) == wanted) return encode(near - less);
            return encode(uint32_t(dice_.bits()));
        };
        if (operand.kind == PZ_OPERAND_TARGET && is_jump(timing)) {
            const uint32_t target = code_.addresses[jump_target(position)];
            return search(target, target - pc);
        }
        if (operand.kind != PZ_OPERAND_REGISTER || operand.file != 0) {
            if (timing == PZ_TIMING_INDIRECT_JUMP) return 0;
            // Mostly a control register that exists.
            for (int attempt = 0; operand.name != nullptr && attempt < 200; ++attempt)
                if (const uint32_t bits = encode(uint32_t(dice_.bits()));
                    operand.name(encoding.value(operand, bits, pc)) != nullptr)
                    return bits;
            return encode(dice_.one_in(2) ? dice_.below(8) * 4 : uint32_t(dice_.edgy(32)));
        }
        uint32_t index = dice_.pick(pool_);
        const bool is_access = timing == PZ_TIMING_LOAD || timing == PZ_TIMING_STORE;
        if (operand.letter == 'a' && is_access && !dice_.one_in(100)) index = dice_.pick(data_pointers(set_.core()));
        if (operand.letter == 'a' && timing == PZ_TIMING_INDIRECT_JUMP) index = dice_.pick(code_pointers(set_.core()));
        if (operand.letter == 'd' && is_jump(timing) && dice_.one_in(2)) index = set_.core().return_address;
        return search(index, index);
    }

    size_t jump_target(size_t position) {
        const size_t last = closing_jump_;
        if (position == closing_jump_) return 0;
        return dice_.one_in(6) ? position - dice_.below(std::min<size_t>(position, 20) + 1)
                               : std::min(last, position + 1 + dice_.below(8));
    }

    const ir::InstructionSet& set_;
    Dice& dice_;
    ir::RegisterSet reserved_;
    std::vector<uint32_t> pool_;
    std::vector<const Entry*> choices_;
    RandomCode code_;
    size_t closing_jump_ = 0;
};

} // namespace

uint64_t Dice::edgy(unsigned width) {
    const uint64_t power = uint64_t{1} << below(width);
    const std::array<uint64_t, 8> values{
        bits(), bits(), below(40), -uint64_t{below(4)}, power, power - 1, uint64_t{1} << (width - 1), 0xff};
    return pick(values) & UINT64_MAX >> (64 - width);
}

std::array<uint16_t, 3> data_pointers(const Core& core) {
    return {core.stack_pointer, 8, uint16_t(core.return_address == 9 ? 6 : 9)};
}

std::array<uint16_t, 2> code_pointers(const Core& core) {
    return {core.return_address, 7};
}

RandomCode random_code(const ir::InstructionSet& set, uint32_t start, Dice& dice) {
    return Generator{set, dice}.generate(start);
}

} // namespace pzsim::test
