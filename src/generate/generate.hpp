// Text that derives from instruction records.
#pragma once

#include "ir/encoding.hpp"

#include <string>

namespace pzsim {

// A C header with one macro, pz_MNEMONIC, for each instruction. The stock assembler needs to know none of them.
std::string intrinsics_header(const pz_extension& extension, const Core& core);

// An instruction that adjusts an operand has none.
bool has_intrinsic(const pz_instruction& record);

// One macro, as a compiler's -D takes it. It needs the register names that an intrinsics header defines.
std::string intrinsic_definition(const ir::Encoding& encoding, const pz_extension& extension, const Core& core);

// How C calls the instruction, such as "rd = pz_mf_word(ca, i)".
std::string intrinsic_usage(const pz_instruction& record, const pz_extension& extension);

// The name that summaries use for an operand: r for a base register or its file's initial, then its letter.
std::string operand_name(const pz_operand& operand, const pz_extension& extension);

// A Markdown page.
std::string instruction_manual(const pz_extension& extension);

} // namespace pzsim
