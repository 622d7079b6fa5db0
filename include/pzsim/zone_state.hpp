// The protected zone's registers, and the operand formats of its instructions.
// An extension that lists `files` first among its own shares these registers, and can use these formats.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::zone {

using namespace uop;

enum File : uint16_t { General, Crypto, Temporary, High, Low, Predicate, Carry, Carry2, SboxIn };

inline constexpr std::array<pz_register_file, 8> files{{
    {"cr", 8, 128},
    {"temp", 4, 128},
    {"crypto_hi", 1, 128},
    {"crypto_lo", 1, 128},
    {"predicate", 1, 1},
    {"carry", 1, 1},
    {"carry2", 1, 1},
    {"sbox_in", 1, 32},
}};

inline constexpr Register crypto_hi{High, 0};
inline constexpr Register crypto_lo{Low, 0};
inline constexpr Register predicate{Predicate, 0};
inline constexpr Register carry{Carry, 0};
inline constexpr Register carry2{Carry2, 0};
inline constexpr Register sbox_in{SboxIn, 0};

// Named for their operands in order: c is a crypto register, r a base register, t a temporary and i a number.
namespace format {

using operand::reg;
constexpr pz_operand cr(char letter) {
    return reg(letter, Crypto);
}
inline constexpr pz_operand number = operand::number('i', PZ_OPERAND_UNSIGNED);
inline constexpr pz_operand offset = operand::number('i', PZ_OPERAND_UNSIGNED, "7:4");

inline constexpr Format none{"", {}};
inline constexpr Format r{"{d}", {reg('d')}};
inline constexpr Format r_source{"{a}", {reg('a')}};
inline constexpr Format rr{"{d}, {a}", {reg('d'), reg('a')}};
inline constexpr Format c{"{d}", {cr('d')}};
inline constexpr Format c_source{"{a}", {cr('a')}};
inline constexpr Format cc{"{d}, {a}", {cr('d'), cr('a')}};
inline constexpr Format cc_sources{"{a}, {b}", {cr('a'), cr('b')}};
inline constexpr Format ccc{"{d}, {a}, {b}", {cr('d'), cr('a'), cr('b')}};
inline constexpr Format ccr{"{d}, {a}, {b}", {cr('d'), cr('a'), reg('b')}};
inline constexpr Format ci{"{d}, {i}", {cr('d'), number}};
inline constexpr Format cri{"{d}, {a}, {i}", {cr('d'), reg('a'), number}};
inline constexpr Format rci{"{d}, {a}, {i}", {reg('d'), cr('a'), number}};
inline constexpr Format ct{"{d}, {a}", {cr('d'), reg('a', Temporary)}};
inline constexpr Format tc{"{d}, {a}", {reg('d', Temporary), cr('a')}};
inline constexpr Format icc{"{i}, {a}, {b}", {number, cr('a'), cr('b')}};
inline constexpr Format load{"{d}, {i}({a})", {cr('d'), reg('a'), offset}};
inline constexpr Format store{"{b}, {i}({a})", {cr('b'), reg('a'), offset}};

} // namespace format
} // namespace pzsim::zone
