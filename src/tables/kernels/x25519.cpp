#include "tables/kernel.hpp"
#include "tables/oracles/openssl.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

constexpr size_t operand_bytes = 32;

Bytes read_operand(const Inputs& inputs, const std::string& key) {
    Bytes bytes = inputs.bytes(key);
    if (bytes.size() != operand_bytes) {
        throw Error{fmt::format("{} has {} bytes; give {}, lowest first, as RFC 7748 writes them", key, bytes.size(),
                                operand_bytes)};
    }
    return bytes;
}

Task prepare_x25519(const Inputs& inputs, bool /*decrypt*/) {
    const Bytes scalar = read_operand(inputs, "scalar"), u = read_operand(inputs, "u");
    return {{{"scalar", scalar, Storage::SecretInScratchpad}, {"u", u}},
            {{"u", x25519(scalar, u)}},
            [](const std::vector<Operand>& outputs) -> Outputs {
                return {{"u", hex(outputs[0].bytes)}};
            }};
}

std::vector<std::string> random_x25519_inputs(const std::string& /*shape*/, Random& random) {
    return {"scalar=" + hex(random.bytes(operand_bytes)), "u=" + hex(random.bytes(operand_bytes))};
}

} // namespace

Kernel x25519_kernel() {
    return {"x25519",        "x25519",
            {"scalar", "u"}, "u",
            "OpenSSL",       {tuned_variant("x25519")},
            prepare_x25519,  random_x25519_inputs};
}

} // namespace pzsim::tables
