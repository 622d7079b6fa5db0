// What the core holds besides its general registers.
#pragma once

#include <pzsim/extension.hpp>

namespace pzsim::or1k {

using namespace uop;

// SR is `status` and the five after it: see flags.hpp. TTMR and TTCR follow from the three of the tick timer.
inline constexpr std::array<pz_register_file, 20> files{{
    {"status", 1, 32},       {"flag", 1, 1},           {"sum", 1, 32},        {"addend", 1, 64},
    {"multiplicand", 1, 32}, {"multiplier", 1, 32},    {"maclo", 1, 32},      {"machi", 1, 32},
    {"epcr", 1, 32},         {"eear", 1, 32},          {"esr", 1, 32},        {"evbar", 1, 32},
    {"picmr", 1, 32},        {"tick_mode", 1, 32},     {"tick_count", 1, 32}, {"tick_since", 1, 64},
    {"reservation", 1, 32},  {"reserved_word", 1, 32}, {"waiting", 1, 1},     {"owns_vectors", 1, 1},
}};

constexpr Register named(std::string_view name) {
    for (size_t n = 0; n < files.size(); ++n)
        if (name == files[n].name) return {uint16_t(n + 1), 0};
    throw std::invalid_argument{"there is no such register"};
}

inline constexpr Register flag = named("flag");
inline constexpr Register maclo = named("maclo");
inline constexpr Register machi = named("machi");
inline constexpr Register reservation = named("reservation"); // the address of l.lwa plus 1, or 0

inline constexpr Register link_register = general_register(9);

} // namespace pzsim::or1k
