#include "catalog.hpp"

#include <pzsim/core_debugging.hpp>

namespace pzsim::xtensa {
namespace {

// A GDB for Xtensa is built for one configuration. This is the order of the lx106's.
constexpr auto gdb_registers = std::to_array<std::string_view>(
    {"pc",           "sar",    "litbase",  "sr176",       "sr208",    "ps",       "mmid",
     "ibreakenable", "ddr",    "ibreaka0", "dbreaka0",    "dbreakc0", "epc1",     "epc2",
     "epc3",         "depc",   "eps2",     "eps3",        "excsave1", "excsave2", "excsave3",
     "interrupt",    "intset", "intclear", "intenable",   "vecbase",  "exccause", "debugcause",
     "ccount",       "prid",   "icount",   "icountlevel", "excvaddr", "ccompare0"});

} // namespace

constexpr CoreDebugging debugging{"", "", gdb_registers, "pc"};

} // namespace pzsim::xtensa
