// The kernels on byte strings: AES, the hashes and HMAC.
#include "tables/kernel.hpp"
#include "tables/oracles/openssl.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

Outputs present_bytes(const std::vector<Operand>& outputs) {
    return {{outputs[0].name, hex(outputs[0].bytes)}};
}

// The shape is the first input's length in bytes. The second, if there is one, gets `second_bytes`.
auto random_bytes(std::string first, std::string second = "", size_t second_bytes = 0) {
    return [=, first = std::move(first), second = std::move(second)](const std::string& shape, Random& random) {
        std::vector assignments{first + "=" + hex(random.bytes(std::stoul(shape)))};
        if (!second.empty()) assignments.push_back(second + "=" + hex(random.bytes(second_bytes)));
        return assignments;
    };
}

Task prepare_aes(const Inputs& inputs, bool decrypt) {
    const Bytes key = inputs.bytes("key"), block = inputs.bytes("block");
    if (key.size() != 16 && key.size() != 24 && key.size() != 32)
        throw Error{fmt::format("key has {} bytes; give 16, 24 or 32, which is 32, 48 or 64 hex digits", key.size())};
    if (block.size() != 16)
        throw Error{fmt::format("block has {} bytes; give 16, which is 32 hex digits", block.size())};
    return {{{"key", key, Placement::SecretInScratchpad},
             {"block", block, Placement::SecretInRam},
             {"decrypt", {uint8_t(decrypt)}}},
            {{"block", cipher_block(fmt::format("AES-{}-ECB", 8 * key.size()), key, block, decrypt)}},
            present_bytes};
}

Kernel hash_kernel(const std::string& name) {
    const auto prepare = [name](const Inputs& inputs, bool) {
        const Bytes message = inputs.bytes("message");
        return Task{{{"message", message, Placement::SecretInRam}}, {{"digest", digest(name, message)}}, present_bytes};
    };
    return {
        name,        "hash",
        {"message"}, "digest",
        "OpenSSL",   {{"base", "hash_" + name, Protection::None}, {"secure", "hash_" + name, Protection::ConstantTime}},
        prepare,     random_bytes("message")};
}

Task prepare_hmac(const Inputs& inputs, bool /*decrypt*/) {
    const Bytes key = inputs.bytes("key"), message = inputs.bytes("message");
    return {{{"key", key, Placement::SecretInScratchpad}, {"message", message, Placement::SecretInRam}},
            {{"mac", hmac("sha256", key, message)}},
            present_bytes};
}

} // namespace

std::vector<Kernel> symmetric_kernels() {
    return {{.name = "aes",
             .image = "aes",
             .inputs = {"key", "block"},
             .outputs = "block",
             .checked_by = "OpenSSL",
             .variants = {{"base", "aes_base", Protection::None},
                          {"small", "aes_small", Protection::ConstantTime},
                          {"fast", "aes_fast", Protection::ConstantTime}},
             .prepare = prepare_aes,
             .random_inputs = random_bytes("key", "block", 16),
             .can_decrypt = true},
            hash_kernel("sha1"),
            hash_kernel("sha256"),
            {"hmac-sha256",
             "hash",
             {"key", "message"},
             "mac",
             "OpenSSL",
             {{"secure", "hash_hmac_sha256", Protection::ConstantTime}},
             prepare_hmac,
             random_bytes("message", "key", 32)}};
}

} // namespace pzsim::tables
