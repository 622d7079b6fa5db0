#include "catalog.hpp"

#include <pzsim/core_debugging.hpp>

namespace pzsim::or1k {
namespace {

constexpr std::array<std::string_view, 3> gdb_registers{"ppc", "npc", "sr"};
constexpr std::array<std::string_view, 9> further_registers{"epcr",  "eear",  "esr",  "evbar", "picmr",
                                                            "maclo", "machi", "ttmr", "ttcr"};

} // namespace

constexpr CoreDebugging debugging{"or1k", "org.gnu.gdb.or1k.group0", gdb_registers, "npc", further_registers};

} // namespace pzsim::or1k
