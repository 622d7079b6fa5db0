// The kernels on byte strings: AES, DES, the hashes and HMAC.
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

// `checked_key` is the key as OpenSSL's cipher takes it.
Task cipher_task(const Inputs& inputs, bool decrypt, size_t block_bytes, const std::string& cipher,
                 const Bytes& checked_key) {
    const Bytes block = inputs.bytes("block");
    if (block.size() != block_bytes) {
        throw Error{fmt::format("block has {} bytes; give {}, which is {} hex digits", block.size(), block_bytes,
                                2 * block_bytes)};
    }
    return {{{"key", inputs.bytes("key"), Storage::SecretInScratchpad},
             {"block", block, Storage::SecretInRam},
             {"decrypt", {uint8_t(decrypt)}}},
            {{"block", cipher_block(cipher, checked_key, block, decrypt)}},
            present_bytes};
}

Task prepare_aes(const Inputs& inputs, bool decrypt) {
    const Bytes key = inputs.bytes("key");
    if (key.size() != 16 && key.size() != 24 && key.size() != 32)
        throw Error{fmt::format("key has {} bytes; give 16, 24 or 32, which is 32, 48 or 64 hex digits", key.size())};
    return cipher_task(inputs, decrypt, 16, fmt::format("AES-{}-ECB", 8 * key.size()), key);
}

Task prepare_des(const Inputs& inputs, bool decrypt) {
    const Bytes key = inputs.bytes("key");
    if (key.size() != 8 && key.size() != 24) {
        throw Error{
            fmt::format("key has {} bytes; give 8 for DES or 24 for 3DES, which is 16 or 48 hex digits", key.size())};
    }
    // OpenSSL 3 has single DES only in its legacy provider, but 3DES with three equal keys is the same.
    Bytes three_keys(24);
    for (size_t n = 0; n < three_keys.size(); ++n) three_keys[n] = key[n % key.size()];
    return cipher_task(inputs, decrypt, 8, "DES-EDE3", three_keys);
}

Variant lightweight(const std::string& stem) {
    return {"lightweight", stem + "_lightweight", Protection::None, {"lightweight"}};
}

Kernel hash_kernel(const std::string& name) {
    const auto prepare = [name](const Inputs& inputs, bool) {
        const Bytes message = inputs.bytes("message");
        return Task{{{"message", message, Storage::SecretInRam}}, {{"digest", digest(name, message)}}, present_bytes};
    };
    return {
        name,        "hash",
        {"message"}, "digest",
        "OpenSSL",   {{"base", "hash_" + name, Protection::None}, {"secure", "hash_" + name, Protection::ConstantTime}},
        prepare,     random_bytes("message")};
}

Kernel sha256_kernel() {
    Kernel kernel = hash_kernel("sha256");
    kernel.variants.push_back(lightweight("hash_sha256"));
    kernel.variants.push_back({"scalar-crypto", "hash_sha256_scalar_crypto", Protection::None, {"zknh"}});
    kernel.defaults = {"secure", "lightweight", "scalar-crypto", "base"};
    return kernel;
}

Task prepare_hmac(const Inputs& inputs, bool /*decrypt*/) {
    const Bytes key = inputs.bytes("key"), message = inputs.bytes("message");
    return {{{"key", key, Storage::SecretInScratchpad}, {"message", message, Storage::SecretInRam}},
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
                          {"fast", "aes_fast", Protection::ConstantTime},
                          {"bytewise", "aes_bytewise", Protection::None},
                          lightweight("aes"),
                          {"scalar-crypto", "aes_scalar_crypto", Protection::None, {"zkne", "zknd"}}},
             .prepare = prepare_aes,
             .random_inputs = random_bytes("key", "block", 16),
             .can_decrypt = true,
             .defaults = {"fast", "lightweight", "scalar-crypto", "base"}},
            {.name = "des",
             .image = "aes",
             .inputs = {"key", "block"},
             .outputs = "block",
             .checked_by = "OpenSSL",
             .variants = {{"bytewise", "des_bytewise", Protection::None}, lightweight("des")},
             .prepare = prepare_des,
             .random_inputs = random_bytes("key", "block", 8),
             .can_decrypt = true},
            hash_kernel("sha1"),
            sha256_kernel(),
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
