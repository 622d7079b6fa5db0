#include "generate/generate.hpp"

#include "ir/encoding.hpp"

#include <fmt/format.h>

namespace pzsim {
namespace {

std::string syntax(const pz_instruction& record, const pz_extension& extension) {
    return ir::assembly_text(record, [&](const pz_operand& operand) { return operand_name(operand, extension); });
}

std::string timing(const pz_instruction& record) {
    if (record.unit != nullptr) return record.unit;
    return record.timing == PZ_TIMING_LOAD ? "load" : record.timing == PZ_TIMING_STORE ? "store" : "1 cycle";
}

} // namespace

std::string instruction_manual(const pz_extension& extension) {
    const std::span records{extension.instructions, extension.instruction_count};
    const std::span cores{extension.cores, std::ranges::find(extension.cores, nullptr)};
    std::string page = extension.name;
    std::ranges::replace(page, '_', '-');
    std::string text =
        fmt::format("# Instructions of the extension `{0}`\n\n"
                    "This page is generated from the records in `isa/{0}/` by `cmake --build build --target manual`.\n"
                    "[{1}.md]({1}.md) explains the timing and the use from C.\n\n"
                    "## Registers\n\n| Name | Count | Bits |\n|---|---|---|\n",
                    extension.name, page);
    for (const pz_register_file& file : std::span{extension.files, extension.file_count})
        text += fmt::format("| `{}` | {} | {} |\n", file.name, file.count, file.bits);

    text += "\n## Instructions\n\n"
            "An operand that starts with `r` is a base register, and in C any 32-bit value. The other registers are\n"
            "named by their file's initial; in C they are constant numbers, as is `i`.\n\n"
            "| Instruction | In C | Does | Timing |\n|---|---|---|---|\n";
    for (const pz_instruction& record : records) {
        text += fmt::format("| `{}` | `{}` | {} | {} |\n", syntax(record, extension),
                            intrinsic_usage(record, extension), record.summary, timing(record));
    }

    text += "\n## Encodings\n\nHighest bit first. Letters are the bits of the operands.\n\n";
    text += fmt::format("| Instruction | {} | Notes |\n|---|", fmt::join(cores, " | "));
    for (size_t n = 0; n < cores.size(); ++n) text += "---|";
    text += "---|\n";
    for (const pz_instruction& record : records) {
        text += fmt::format("| `{}` | `{}` |", record.mnemonic,
                            fmt::join(record.patterns, record.patterns + cores.size(), "` | `"));
        for (const pz_operand& operand : ir::operands_of(*record.format))
            if (operand.layout != nullptr) text += fmt::format(" bits {} of `{}`", operand.layout, operand.letter);
        text += " |\n";
    }
    return text;
}

} // namespace pzsim
