// An instruction record's bit pattern for one core, parsed.
#pragma once

#include <pzsim/core.hpp>

#include <array>
#include <bit>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pzsim::ir {

class Encoding {
public:
    // Bit `value_bit` of an operand is bit `word_bit` of the instruction.
    struct Place {
        uint8_t word_bit;
        uint8_t value_bit;
    };

    Encoding(const pz_instruction& record, std::string_view pattern);

    const pz_instruction& record() const { return *record_; }
    std::string_view pattern() const { return pattern_; }
    uint32_t length() const { return length_; }
    uint32_t fixed_mask() const { return mask_; }
    uint32_t fixed_bits() const { return match_; }

    bool matches(uint32_t word, uint32_t length) const { return (word & mask_) == match_ && length == length_; }
    bool overlaps(const Encoding& other) const {
        return length_ == other.length_ && ((match_ ^ other.match_) & mask_ & other.mask_) == 0;
    }

    // Calls visit(Place) for each bit of the operand.
    template <class Visit>
    void for_each_place(const pz_operand& operand, Visit visit) const;
    // In the format's order.
    using Values = std::array<uint32_t, PZ_MAX_OPERANDS>;
    Values values(uint32_t word, uint32_t pc) const;
    uint32_t value(const pz_operand& operand, uint32_t word, uint32_t pc) const {
        return values(word, pc)[index_of(operand)];
    }
    pz_operands operands(uint32_t word, uint32_t pc, const Values& values) const;

private:
    // Hands out the value bits that a layout such as "12|10:5" lists.
    class LayoutReader {
    public:
        LayoutReader(const char* layout, int places);
        uint8_t next();

    private:
        int read_number();

        const char* rest_;
        int bit_;
        int last_ = 0;
    };

    // Bits of an operand that lie at the same distance from their places in the word.
    struct Field {
        uint32_t mask; // in the value
        uint8_t operand;
        uint8_t rotation;
    };

    size_t index_of(const pz_operand& operand) const { return size_t(&operand - record_->format->operands); }
    void add_fields(const pz_operand& operand);

    const pz_instruction* record_;
    std::string_view pattern_;
    uint32_t length_ = 0;
    uint32_t mask_ = 0;
    uint32_t match_ = 0;
    std::array<uint32_t, PZ_MAX_OPERANDS> operand_masks_{};
    std::array<uint8_t, PZ_MAX_OPERANDS> sign_bits_{}; // how many of a value's high bits copy its sign
    std::span<const pz_operand> operands_;
    std::vector<Field> fields_;
};

template <class Visit>
void Encoding::for_each_place(const pz_operand& operand, Visit visit) const {
    uint32_t mask = operand_masks_[index_of(operand)];
    LayoutReader layout{operand.layout, std::popcount(mask)};
    while (mask != 0) {
        const auto word_bit = static_cast<uint8_t>(31 - std::countl_zero(mask));
        mask ^= 1U << word_bit;
        visit(Place{word_bit, layout.next()});
    }
}

// The operands in use, without the terminator.
std::span<const pz_operand> operands_of(const pz_format& format);

// Which of each record's patterns is for this core. Throws Error if none is.
size_t pattern_column(const pz_extension& extension, const Core& core);

// The mnemonic, and the format's syntax with each operand filled in.
std::string assembly_text(const pz_instruction& record, const std::function<std::string(const pz_operand&)>& text_of);

} // namespace pzsim::ir
