// The lightweight instructions of Eisenkraemer, Moraes, de Oliveira and Carara. They take part of custom-2 on RV32, and
// on Xtensa the half of CUST0 that the zone leaves.
#include "aes.hpp"
#include "catalog.hpp"
#include "des.hpp"
#include "sha256.hpp"

namespace pzsim::lightweight {
namespace {

constexpr auto instructions = concatenate(des_instructions, aes_instructions, sha256_instructions);

} // namespace

constexpr pz_extension extension{
    .version = PZ_EXTENSION_VERSION,
    .name = "lightweight",
    .cores = {"rv32", "xtensa"},
    .instructions = instructions.data(),
    .instruction_count = instructions.size(),
    .files = files.data(),
    .file_count = files.size(),
    .units = nullptr,
    .unit_count = 0,
    .memory = nullptr,
};

} // namespace pzsim::lightweight
