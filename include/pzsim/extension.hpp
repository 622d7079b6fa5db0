// Instruction records in C++. They become the plain C records of <pzsim/extension.h> at compile time, and a pattern
// that disagrees with its format stops the build.
#pragma once

#include <pzsim/builder.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

namespace pzsim {

using Format = pz_format;

namespace operand {

using Adjust = uint32_t (*)(uint32_t value, uint32_t pc);

constexpr pz_operand reg(char letter, uint16_t file = 0, Adjust adjust = nullptr) {
    return {letter, PZ_OPERAND_REGISTER, file, nullptr, adjust, nullptr};
}

constexpr pz_operand number(char letter, pz_operand_kind kind, const char* layout = nullptr, Adjust adjust = nullptr) {
    return {letter, kind, 0, layout, adjust, nullptr};
}

} // namespace operand

// Made from any function object without state that takes (uop::Builder&, const uop::Operands&).
struct Semantics {
    template <class Describe>
    static void call(const pz_builder* table, const pz_operands* operands) {
        uop::Builder builder{table};
        Describe{}(builder, *operands);
    }

    template <class Describe>
    constexpr Semantics(Describe /*unused*/) : function(&call<Describe>) {}

    pz_semantics function;
};

struct Instruction {
    const char* mnemonic;
    const char* summary;
    const Format& format;
    std::array<const char*, PZ_MAX_CORES> patterns;
    pz_timing timing;
    Semantics semantics;
    const char* unit = nullptr;
};

// The pattern's length in bits. Throws if it is not whole bytes or its letters are not the format's.
constexpr unsigned check_pattern(std::string_view pattern, const Format& format) {
    unsigned bits = 0;
    for (const char place : pattern) {
        if (place == ' ') continue;
        ++bits;
        bool known = place == '0' || place == '1' || place == '-';
        for (const pz_operand& operand : format.operands) known = known || operand.letter == place;
        if (!known) throw std::invalid_argument{"a letter of the pattern is not an operand of the format"};
    }
    for (const pz_operand& operand : format.operands) {
        if (operand.letter != 0 && std::count(pattern.begin(), pattern.end(), operand.letter) == 0)
            throw std::invalid_argument{"an operand of the format has no bits in the pattern"};
    }
    if (bits == 0 || bits > 32 || bits % 8 != 0) throw std::invalid_argument{"a pattern has 8, 16, 24 or 32 bits"};
    return bits;
}

template <size_t Count>
constexpr std::array<pz_instruction, Count> records(const Instruction (&instructions)[Count]) {
    std::array<pz_instruction, Count> result{};
    for (size_t n = 0; n < Count; ++n) {
        const Instruction& from = instructions[n];
        result[n] = {from.mnemonic, from.summary, &from.format, {}, from.timing, from.semantics.function, from.unit};
        for (size_t core = 0; core < PZ_MAX_CORES && from.patterns[core] != nullptr; ++core) {
            check_pattern(from.patterns[core], from.format);
            result[n].patterns[core] = from.patterns[core];
        }
    }
    return result;
}

// Joins groups of records that are kept in different files.
template <size_t... Counts>
constexpr auto concatenate(const std::array<pz_instruction, Counts>&... groups) {
    std::array<pz_instruction, (Counts + ...)> result{};
    auto end = result.begin();
    ((end = std::copy(groups.begin(), groups.end(), end)), ...);
    return result;
}

// An extension of one core, with no units or memory of its own.
template <size_t Count, size_t Files = 0>
constexpr pz_extension core_extension(const char* name, const char* core,
                                      const std::array<pz_instruction, Count>& instructions,
                                      const std::array<pz_register_file, Files>& files = {}) {
    return {PZ_EXTENSION_VERSION, name, {core}, instructions.data(), Count, files.data(), Files, nullptr, 0, nullptr};
}

} // namespace pzsim
