// The protected zone of Yumbul and Savas. It takes part of custom-0 on RV32 and half of CUST0 on Xtensa.
#include "arithmetic.hpp"
#include "catalog.hpp"
#include "moves.hpp"
#include "protection.hpp"
#include "tasks.hpp"

namespace pzsim::zone {
namespace {

constexpr auto instructions =
    concatenate(protection_instructions, arithmetic_instructions, move_instructions, task_instructions);
constexpr pz_unit multiplier{.name = "multiplier", .latency = 27, .count = 1, .overlap = false, .interval = 1};
constexpr pz_local_memory scratchpad{.name = "scratchpad", .base = 0x3000'0000, .size = 10 * 1024, .port_bits = 32};

} // namespace

constexpr pz_extension extension{
    .version = PZ_EXTENSION_VERSION,
    .name = "zone",
    .cores = {"rv32", "xtensa"},
    .instructions = instructions.data(),
    .instruction_count = instructions.size(),
    .files = files.data(),
    .file_count = files.size(),
    .units = &multiplier,
    .unit_count = 1,
    .memory = &scratchpad,
};

} // namespace pzsim::zone
