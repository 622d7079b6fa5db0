#include "tables/oracles/binary_curve.hpp"

#include "tables/oracles/openssl.hpp"

// EC_KEY takes a point and a signature as numbers, where its successor wants both encoded.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

namespace pzsim::tables::b233 {
namespace {

constexpr unsigned field_bits = 233;
constexpr std::array polynomial{int{field_bits}, 74, 0, -1};

Owned<BN_CTX> new_context() {
    return owned(OPENSSL(BN_CTX_new)(), OPENSSL(BN_CTX_free));
}

Owned<EC_GROUP> new_group() {
    return owned(OPENSSL(EC_GROUP_new_by_curve_name)(NID_sect233r1), OPENSSL(EC_GROUP_free));
}

} // namespace

Number order() {
    return from_openssl(OPENSSL(EC_GROUP_get0_order)(new_group().get()));
}

Point public_key(const Number& scalar) {
    const auto group = new_group();
    const auto point = owned(OPENSSL(EC_POINT_new)(group.get()), OPENSSL(EC_POINT_free));
    const auto x = to_openssl(0), y = to_openssl(0);
    require_openssl(
        OPENSSL(EC_POINT_mul)(group.get(), point.get(), to_openssl(scalar).get(), nullptr, nullptr, nullptr) == 1);
    require_openssl(OPENSSL(EC_POINT_get_affine_coordinates)(group.get(), point.get(), x.get(), y.get(), nullptr) == 1);
    return {from_openssl(x.get()), from_openssl(y.get())};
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
    OPENSSL(ECDSA_SIG_set0)(pair.get(), to_openssl(signature.r).release(), to_openssl(signature.s).release());
    // It takes a sum at infinity, which no valid signature has, for an error.
    const bool is_valid = OPENSSL(EC_KEY_set_public_key_affine_coordinates)(checked.get(), to_openssl(key.x).get(),
                                                                            to_openssl(key.y).get()) == 1 &&
                          OPENSSL(ECDSA_do_verify)(digest.data(), int(digest.size()), pair.get(), checked.get()) == 1;
    OPENSSL(ERR_clear_error)();
    return is_valid;
}

Number binary_product(const Number& a, const Number& b) {
    const auto result = to_openssl(0);
    require_openssl(OPENSSL(BN_GF2m_mod_mul_arr)(result.get(), to_openssl(a).get(), to_openssl(b).get(),
                                                 polynomial.data(), new_context().get()) == 1);
    return from_openssl(result.get());
}

Number binary_inverse(const Number& a) {
    if (a == 0) return 0;
    const auto result = to_openssl(0);
    require_openssl(
        OPENSSL(BN_GF2m_mod_inv_arr)(result.get(), to_openssl(a).get(), polynomial.data(), new_context().get()) == 1);
    return from_openssl(result.get());
}

} // namespace pzsim::tables::b233
