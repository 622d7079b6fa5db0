#include "tables/oracles/binary_curve.hpp"

#include "tables/oracles/openssl.hpp"

// EC_KEY takes a point and a signature as numbers, where its successor wants both encoded.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

#include <memory>

namespace pzsim::tables::b233 {
namespace {

constexpr unsigned field_bits = 233;
constexpr std::array polynomial{int{field_bits}, 74, 0, -1};

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Owned<Object> owned(Object* object, void (*release)(Object*)) {
    require_openssl(object != nullptr);
    return {object, release};
}

Owned<BIGNUM> big(const Number& number = 0) {
    const Bytes bytes = stored({number}, stored_bytes(bit_length(number)));
    return owned(OPENSSL(BN_lebin2bn)(bytes.data(), int(bytes.size()), nullptr), OPENSSL(BN_free));
}

Number number_of(const BIGNUM* number) {
    Bytes bytes(stored_bytes(field_bits));
    OPENSSL(BN_bn2lebinpad)(number, bytes.data(), int(bytes.size()));
    return stored_numbers(bytes, bytes.size()).front();
}

Owned<BN_CTX> new_context() {
    return owned(OPENSSL(BN_CTX_new)(), OPENSSL(BN_CTX_free));
}

Owned<EC_GROUP> new_group() {
    return owned(OPENSSL(EC_GROUP_new_by_curve_name)(NID_sect233r1), OPENSSL(EC_GROUP_free));
}

} // namespace

Number order() {
    return number_of(OPENSSL(EC_GROUP_get0_order)(new_group().get()));
}

Point public_key(const Number& scalar) {
    const auto group = new_group();
    const auto point = owned(OPENSSL(EC_POINT_new)(group.get()), OPENSSL(EC_POINT_free));
    const auto x = big(), y = big();
    require_openssl(OPENSSL(EC_POINT_mul)(group.get(), point.get(), big(scalar).get(), nullptr, nullptr, nullptr) == 1);
    require_openssl(OPENSSL(EC_POINT_get_affine_coordinates)(group.get(), point.get(), x.get(), y.get(), nullptr) == 1);
    return {number_of(x.get()), number_of(y.get())};
}

// OpenSSL would choose a nonce of its own, and the same seed must give the same signature.
Signature sign(const Number& private_key, const Number& nonce, const Bytes& digest) {
    const Number n = order(), r = public_key(nonce).x % n;
    const Number hashed =
        Number{"0" + hex(digest), 16} >> (8 * digest.size() - std::min<size_t>(8 * digest.size(), field_bits));
    Number inverse;
    mpz_invert(inverse.get_mpz_t(), nonce.get_mpz_t(), n.get_mpz_t());
    return {r, inverse * (hashed + r * private_key) % n};
}

bool verify(const Point& key, const Signature& signature, const Bytes& digest) {
    const auto checked = owned(OPENSSL(EC_KEY_new_by_curve_name)(NID_sect233r1), OPENSSL(EC_KEY_free));
    const auto pair = owned(OPENSSL(ECDSA_SIG_new)(), OPENSSL(ECDSA_SIG_free));
    OPENSSL(ECDSA_SIG_set0)(pair.get(), big(signature.r).release(), big(signature.s).release());
    // It takes a sum at infinity, which no valid signature has, for an error.
    const bool is_valid =
        OPENSSL(EC_KEY_set_public_key_affine_coordinates)(checked.get(), big(key.x).get(), big(key.y).get()) == 1 &&
        OPENSSL(ECDSA_do_verify)(digest.data(), int(digest.size()), pair.get(), checked.get()) == 1;
    OPENSSL(ERR_clear_error)();
    return is_valid;
}

Number binary_product(const Number& a, const Number& b) {
    const auto result = big();
    require_openssl(OPENSSL(BN_GF2m_mod_mul_arr)(result.get(), big(a).get(), big(b).get(), polynomial.data(),
                                                 new_context().get()) == 1);
    return number_of(result.get());
}

Number binary_inverse(const Number& a) {
    if (a == 0) return 0;
    const auto result = big();
    require_openssl(OPENSSL(BN_GF2m_mod_inv_arr)(result.get(), big(a).get(), polynomial.data(), new_context().get()) ==
                    1);
    return number_of(result.get());
}

} // namespace pzsim::tables::b233
