// OpenSSL's libcrypto, loaded on first use: linking it would slow the start of every command.
#pragma once

#include "tables/values.hpp"

// The library's function of that name, with the type that its header declares.
#define OPENSSL(function) reinterpret_cast<decltype(&(function))>(::pzsim::tables::openssl_symbol(#function))

namespace pzsim::tables {

void* openssl_symbol(const char* name);
void require_openssl(bool succeeded);

// These take OpenSSL's names, such as "AES-128-ECB" and "SHA256".
Bytes cipher_block(const std::string& cipher, const Bytes& key, const Bytes& block, bool decrypt);
Bytes digest(const std::string& hash, const Bytes& message);
Bytes hmac(const std::string& hash, const Bytes& key, const Bytes& message);
// All three have 32 bytes. A point of low order gives zeros.
Bytes x25519(const Bytes& scalar, const Bytes& u);

} // namespace pzsim::tables
