#include "generate/generate.hpp"

#include "ir/encoding.hpp"

#include <fmt/format.h>

#include <map>

namespace pzsim {
namespace {

bool is_base_register(const pz_operand& operand) {
    return operand.kind == PZ_OPERAND_REGISTER && operand.file == 0;
}

bool is_result(const pz_operand& operand) {
    return is_base_register(operand) && operand.letter == 'd';
}

std::string macro_head(const pz_instruction& record, const pz_extension& extension) {
    std::vector<std::string> parameters;
    for (const pz_operand& operand : ir::operands_of(*record.format))
        if (!is_result(operand)) parameters.push_back(operand_name(operand, extension));
    std::string name = record.mnemonic;
    std::ranges::replace(name, '.', '_');
    return fmt::format("pz_{}({})", name, fmt::join(parameters, ", "));
}

// The assembler expression that puts `value` in the operand's bits. Also gives the bits that the value may have.
std::pair<std::string, uint32_t> scatter(const ir::Encoding& encoding, const pz_operand& operand,
                                         const std::string& value) {
    std::map<int, uint32_t> mask_by_shift;
    uint32_t allowed = 0;
    encoding.for_each_place(operand, [&](ir::Encoding::Place place) {
        mask_by_shift[place.word_bit - place.value_bit] |= 1U << place.value_bit;
        allowed |= 1U << place.value_bit;
    });
    std::string expression;
    for (const auto& [shift, mask] : mask_by_shift)
        expression += fmt::format("|(({}&{}){}{})", value, mask, shift < 0 ? ">>" : "<<", std::abs(shift));
    return {expression, allowed};
}

std::string macro_body(const ir::Encoding& encoding, const pz_extension& extension, const Core& core) {
    const pz_instruction& record = encoding.record();
    std::string word = fmt::format("0x{:x}", encoding.fixed_bits());
    std::string checks;
    std::string output;
    std::vector<std::string> inputs;
    for (const pz_operand& operand : ir::operands_of(*record.format)) {
        const std::string name = operand_name(operand, extension);
        const std::string reference = fmt::format("{}%[_{}]", is_base_register(operand) ? ".Lpz_" : "", operand.letter);
        const auto [expression, allowed] = scatter(encoding, operand, reference);
        word += expression;
        if (is_result(operand)) {
            output = R"([_d] "=r"(pz_result_))";
        } else if (is_base_register(operand)) {
            inputs.push_back(fmt::format(R"([_{}] "r"({}))", operand.letter, name));
        } else {
            inputs.push_back(fmt::format(R"([_{}] "n"({}))", operand.letter, name));
            const uint32_t bias = operand.kind == PZ_OPERAND_SIGNED ? std::bit_floor(allowed) : 0;
            checks +=
                fmt::format("    _Static_assert(((({}) + {}u) & ~{:#x}u) == 0, \"pz_{}: {} is out of range\"); \\\n",
                            name, bias, allowed, record.mnemonic, name);
        }
    }
    // All are volatile, which keeps them in order: the compiler does not know the extension's registers.
    const bool uses_memory = record.timing == PZ_TIMING_LOAD || record.timing == PZ_TIMING_STORE;
    const std::string statement = fmt::format("    __asm__ volatile(\"{}\" \\\n        : {} : {}{}); \\\n",
                                              fmt::format(fmt::runtime(core.emit_directive), "(" + word + ")"), output,
                                              fmt::join(inputs, ", "), uses_memory ? R"( : "memory")" : "");
    const std::string body =
        output.empty() ? statement : "    uint32_t pz_result_; \\\n" + statement + "    pz_result_; \\\n";
    return fmt::format("__extension__({{ \\\n{}{}}})", checks, body);
}

} // namespace

bool has_intrinsic(const pz_instruction& record) {
    return std::ranges::count(record.format->operands, nullptr, &pz_operand::adjust) == PZ_MAX_OPERANDS;
}

std::string intrinsic_definition(const ir::Encoding& encoding, const pz_extension& extension, const Core& core) {
    std::string body = macro_body(encoding, extension, core);
    for (size_t at = 0; (at = body.find("\\\n", at)) != std::string::npos;) body.erase(at, 2);
    return macro_head(encoding.record(), extension) + "=" + body;
}

std::string operand_name(const pz_operand& operand, const pz_extension& extension) {
    if (operand.kind != PZ_OPERAND_REGISTER) return {operand.letter};
    return {operand.file == 0 ? 'r' : extension.files[operand.file - 1].name[0], operand.letter};
}

std::string intrinsic_usage(const pz_instruction& record, const pz_extension& extension) {
    const bool has_result = std::ranges::any_of(ir::operands_of(*record.format), is_result);
    return (has_result ? "rd = " : "") + macro_head(record, extension);
}

std::string intrinsics_header(const pz_extension& extension, const Core& core) {
    std::string text = fmt::format("/* The instructions of the extension {} on {}, generated from their records. */\n"
                                   "#pragma once\n\n#include <stdint.h>\n\n"
                                   "/* Lets the assembler turn the compiler's register names into numbers. */\n",
                                   extension.name, core.name);
    for (size_t n = 0; n < core.register_names.size(); ++n)
        text += fmt::format("__asm__(\".set .Lpz_{}, {}\");\n", core.register_names[n], n);
    if (const std::string_view name = core.register_names[core.stack_pointer]; name != "sp")
        text += fmt::format("__asm__(\".set .Lpz_sp, {}\");\n", core.stack_pointer);

    const size_t column = ir::pattern_column(extension, core);
    for (const pz_instruction& record : std::span{extension.instructions, extension.instruction_count}) {
        if (!has_intrinsic(record)) continue;
        text += fmt::format("\n/* {} */\n#define {} {}\n", record.summary, macro_head(record, extension),
                            macro_body({record, record.patterns[column]}, extension, core));
    }
    return text;
}

} // namespace pzsim
