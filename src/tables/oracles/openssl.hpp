// OpenSSL's libcrypto, loaded on first use: linking it would slow the start of every command.
#pragma once

#include "tables/values.hpp"

#include <memory>

struct bignum_st;

// The library's function of that name, with the type that its header declares.
#define OPENSSL(function) reinterpret_cast<decltype(&(function))>(::pzsim::tables::openssl_symbol(#function))

namespace pzsim::tables {

void* openssl_symbol(const char* name);
void require_openssl(bool succeeded);

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Owned<Object> owned(Object* object, void (*release)(Object*)) {
    require_openssl(object != nullptr);
    return {object, release};
}

Owned<bignum_st> to_openssl(const Number& number);
Number from_openssl(const bignum_st* number);

// These take OpenSSL's names, such as "AES-128-ECB" and "SHA256".
Bytes cipher_block(const std::string& cipher, const Bytes& key, const Bytes& block, bool decrypt);
Bytes digest(const std::string& hash, const Bytes& message);
Bytes hmac(const std::string& hash, const Bytes& key, const Bytes& message);
// All three have 32 bytes. A point of low order gives zeros.
Bytes x25519(const Bytes& scalar, const Bytes& u);

} // namespace pzsim::tables
