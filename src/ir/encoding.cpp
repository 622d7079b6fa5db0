#include "ir/encoding.hpp"

#include <pzsim/error.hpp>
#include <pzsim/extension.hpp>

#include <fmt/core.h>

namespace pzsim::ir {

std::span<const pz_operand> operands_of(const pz_format& format) {
    return {format.operands, std::ranges::find(format.operands, '\0', &pz_operand::letter)};
}

size_t pattern_column(const pz_extension& extension, const Core& core) {
    for (size_t n = 0; n < PZ_MAX_CORES && extension.cores[n] != nullptr; ++n)
        if (core.name == extension.cores[n]) return n;
    throw Error{fmt::format("extension {} has no encodings for {}; switch it off", extension.name, core.name)};
}

std::string assembly_text(const pz_instruction& record, const std::function<std::string(const pz_operand&)>& text_of) {
    std::string operands = record.format->syntax;
    for (const pz_operand& operand : operands_of(*record.format)) {
        const std::string placeholder{'{', operand.letter, '}'};
        if (const size_t at = operands.find(placeholder); at != std::string::npos)
            operands.replace(at, placeholder.size(), text_of(operand));
    }
    return operands.empty() ? record.mnemonic : fmt::format("{} {}", record.mnemonic, operands);
}

Encoding::Encoding(const pz_instruction& record, std::string_view pattern) : record_(&record), pattern_(pattern) {
    try {
        length_ = check_pattern(pattern, *record.format) / 8;
    } catch (const std::invalid_argument& problem) {
        throw Error{fmt::format("instruction {}, pattern '{}': {}", record.mnemonic, pattern, problem.what())};
    }
    uint32_t bit = 1U << (8 * length_ - 1);
    for (const char place : pattern) {
        if (place == ' ') continue;
        if (place == '0' || place == '1') mask_ |= bit;
        if (place == '1') match_ |= bit;
        for (size_t n = 0; n < operand_masks_.size(); ++n)
            if (record.format->operands[n].letter == place) operand_masks_[n] |= bit;
        bit >>= 1;
    }
    fields_.reserve(PZ_MAX_OPERANDS);
    operands_ = operands_of(*record.format);
    for (const pz_operand& operand : operands_) add_fields(operand);
}

void Encoding::add_fields(const pz_operand& operand) {
    const size_t first = fields_.size();
    uint32_t used = 1;
    for_each_place(operand, [&](Place place) {
        const auto rotation = uint8_t((place.value_bit - place.word_bit) & 31);
        if (fields_.size() == first || fields_.back().rotation != rotation)
            fields_.push_back({0, uint8_t(index_of(operand)), rotation});
        fields_.back().mask |= 1U << place.value_bit;
        used |= fields_.back().mask;
    });
    if (operand.kind == PZ_OPERAND_SIGNED || operand.kind == PZ_OPERAND_TARGET)
        sign_bits_[index_of(operand)] = uint8_t(std::countl_zero(used));
}

Encoding::Values Encoding::values(uint32_t word, uint32_t pc) const {
    Values values{};
    for (const Field& field : fields_) values[field.operand] |= std::rotl(word, field.rotation) & field.mask;
    for (size_t n = 0; n < operands_.size(); ++n) {
        values[n] = uint32_t(int32_t(values[n] << sign_bits_[n]) >> sign_bits_[n]);
        if (operands_[n].adjust != nullptr) values[n] = operands_[n].adjust(values[n], pc);
    }
    return values;
}

pz_operands Encoding::operands(uint32_t word, uint32_t pc, const Values& values) const {
    pz_operands result{pc, length_, word, {}, {}, {}, {}, 0, 0};
    for (const pz_operand& operand : operands_) {
        const uint32_t number = values[index_of(operand)];
        const pz_register reference{operand.file, static_cast<uint16_t>(number)};
        switch (operand.letter) {
        case 'd': result.d = reference; break;
        case 'a': result.a = reference; break;
        case 'b': result.b = reference; break;
        case 'c': result.c = reference; break;
        case 'i': result.i = number; break;
        default: result.j = number;
        }
    }
    return result;
}

Encoding::LayoutReader::LayoutReader(const char* layout, int places)
    : rest_(layout == nullptr ? "" : layout), bit_(layout == nullptr ? places - 1 : -1) {}

uint8_t Encoding::LayoutReader::next() {
    if (bit_ < last_) {
        bit_ = last_ = read_number();
        if (*rest_ == ':') last_ = read_number();
    }
    return static_cast<uint8_t>(bit_-- % 32);
}

int Encoding::LayoutReader::read_number() {
    if (*rest_ == '|' || *rest_ == ':') ++rest_;
    int number = 0;
    for (; *rest_ >= '0' && *rest_ <= '9'; ++rest_) number = 10 * number + *rest_ - '0';
    return number;
}

} // namespace pzsim::ir
