// The special registers of the lightweight instructions, and their operand formats.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::lightweight {

using namespace uop;

enum File : uint16_t { General, Sha, DesKey };

inline constexpr std::array<pz_register_file, 2> files{{{"sha", 8, 32}, {"des_key", 1, 64}}};

inline constexpr Register des_key{DesKey, 0};

constexpr Register sha(unsigned index) {
    return {Sha, uint16_t(index)};
}

// Named for their operands in order: r is a base register, s one of SHA-256's, and i a number.
namespace format {

using operand::reg;
constexpr pz_operand number(char letter) {
    return operand::number(letter, PZ_OPERAND_UNSIGNED);
}

inline constexpr Format rr{"{d}, {a}", {reg('d'), reg('a')}};
inline constexpr Format rr_sources{"{a}, {b}", {reg('a'), reg('b')}};
inline constexpr Format rrr{"{d}, {a}, {b}", {reg('d'), reg('a'), reg('b')}};
inline constexpr Format rri{"{d}, {a}, {i}", {reg('d'), reg('a'), number('i')}};
inline constexpr Format rrii{"{d}, {a}, {i}, {j}", {reg('d'), reg('a'), number('i'), number('j')}};
inline constexpr Format sr{"{d}, {a}", {reg('d', Sha), reg('a')}};
inline constexpr Format rs{"{d}, {a}", {reg('d'), reg('a', Sha)}};

} // namespace format
} // namespace pzsim::lightweight
