#include "tables/oracles/openssl.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/proverr.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {

void* openssl_symbol(const char* name) {
    static void* const library = dlopen(fmt::format("libcrypto.so.{}", OPENSSL_SHLIB_VERSION).c_str(), RTLD_LAZY);
    if (void* symbol = library == nullptr ? nullptr : dlsym(library, name)) return symbol;
    throw Error{fmt::format("can't load {} from libcrypto.so.{} to check the result; install OpenSSL", name,
                            OPENSSL_SHLIB_VERSION)};
}

void require_openssl(bool succeeded) {
    if (succeeded) return;
    const char* reason = OPENSSL(ERR_reason_error_string)(OPENSSL(ERR_get_error)());
    throw Error{fmt::format("OpenSSL can't work out the expected result ({}); check its configuration",
                            reason == nullptr ? "no reason given" : reason)};
}

Owned<BIGNUM> to_openssl(const Number& number) {
    const Bytes bytes = stored({number}, stored_bytes(bit_length(number) + 1));
    return owned(OPENSSL(BN_lebin2bn)(bytes.data(), int(bytes.size()), nullptr), OPENSSL(BN_free));
}

Number from_openssl(const BIGNUM* number) {
    Bytes bytes(stored_bytes(size_t(OPENSSL(BN_num_bits)(number)) + 1));
    OPENSSL(BN_bn2lebinpad)(number, bytes.data(), int(bytes.size()));
    return stored_numbers(bytes, bytes.size())[0];
}

Bytes cipher_block(const std::string& cipher, const Bytes& key, const Bytes& block, bool decrypt) {
    const auto context = owned(OPENSSL(EVP_CIPHER_CTX_new)(), OPENSSL(EVP_CIPHER_CTX_free));
    const EVP_CIPHER* algorithm = OPENSSL(EVP_get_cipherbyname)(cipher.c_str());
    require_openssl(OPENSSL(EVP_CipherInit)(context.get(), algorithm, key.data(), nullptr, decrypt ? 0 : 1) == 1);
    Bytes result(block.size());
    require_openssl(OPENSSL(EVP_Cipher)(context.get(), result.data(), block.data(), unsigned(block.size())) > 0);
    return result;
}

Bytes digest(const std::string& hash, const Bytes& message) {
    Bytes result(EVP_MAX_MD_SIZE);
    unsigned size = 0;
    require_openssl(OPENSSL(EVP_Digest)(message.data(), message.size(), result.data(), &size,
                                        OPENSSL(EVP_get_digestbyname)(hash.c_str()), nullptr) == 1);
    result.resize(size);
    return result;
}

Bytes hmac(const std::string& hash, const Bytes& key, const Bytes& message) {
    Bytes result(EVP_MAX_MD_SIZE);
    unsigned size = 0;
    // To OpenSSL a null key is not an empty one.
    const void* key_bytes = key.empty() ? result.data() : key.data();
    require_openssl(OPENSSL(HMAC)(OPENSSL(EVP_get_digestbyname)(hash.c_str()), key_bytes, int(key.size()),
                                  message.data(), message.size(), result.data(), &size) != nullptr);
    result.resize(size);
    return result;
}

Bytes x25519(const Bytes& scalar, const Bytes& u) {
    const auto key = [](auto make, const Bytes& raw) {
        return owned(make(EVP_PKEY_X25519, nullptr, raw.data(), raw.size()), OPENSSL(EVP_PKEY_free));
    };
    const auto own = key(OPENSSL(EVP_PKEY_new_raw_private_key), scalar);
    const auto peer = key(OPENSSL(EVP_PKEY_new_raw_public_key), u);
    const auto context = owned(OPENSSL(EVP_PKEY_CTX_new)(own.get(), nullptr), OPENSSL(EVP_PKEY_CTX_free));
    require_openssl(OPENSSL(EVP_PKEY_derive_init)(context.get()) == 1 &&
                    OPENSSL(EVP_PKEY_derive_set_peer)(context.get(), peer.get()) == 1);
    Bytes result(u.size());
    size_t size = result.size();
    if (OPENSSL(EVP_PKEY_derive)(context.get(), result.data(), &size) == 1) return result;
    // This is how OpenSSL refuses a result of all zeros.
    require_openssl(ERR_GET_REASON(OPENSSL(ERR_peek_last_error)()) == PROV_R_FAILED_DURING_DERIVATION);
    OPENSSL(ERR_clear_error)();
    return Bytes(u.size());
}

} // namespace pzsim::tables
