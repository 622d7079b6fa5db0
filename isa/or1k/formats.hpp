// The operand formats of ORBIS32, named for their operands in order.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::or1k::format {

using operand::number;
using operand::reg;

inline constexpr pz_operand signed_i = number('i', PZ_OPERAND_SIGNED);
inline constexpr pz_operand hex_i = number('i', PZ_OPERAND_HEX);

inline constexpr Format none{"", {}};
inline constexpr Format a{"{a}", {reg('a')}};
inline constexpr Format d{"{d}", {reg('d')}};
inline constexpr Format k{"{i}", {hex_i}};
inline constexpr Format ab{"{a}, {b}", {reg('a'), reg('b')}};
inline constexpr Format ai{"{a}, {i}", {reg('a'), signed_i}};
inline constexpr Format da{"{d}, {a}", {reg('d'), reg('a')}};
inline constexpr Format dk{"{d}, {i}", {reg('d'), hex_i}};
inline constexpr Format abk{"{a}, {b}, {i}", {reg('a'), reg('b'), hex_i}};
inline constexpr Format dab{"{d}, {a}, {b}", {reg('d'), reg('a'), reg('b')}};
inline constexpr Format dai{"{d}, {a}, {i}", {reg('d'), reg('a'), signed_i}};
inline constexpr Format dak{"{d}, {a}, {i}", {reg('d'), reg('a'), hex_i}};

} // namespace pzsim::or1k::format
