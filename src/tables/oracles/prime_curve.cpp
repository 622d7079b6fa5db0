#include "tables/oracles/prime_curve.hpp"

#include "tables/oracles/openssl.hpp"

#include <openssl/ec.h>
#include <openssl/objects.h>

namespace pzsim::tables {
namespace {

AffinePoint affine(const EC_GROUP* group, const EC_POINT* point) {
    const auto x = to_openssl(0), y = to_openssl(0);
    require_openssl(OPENSSL(EC_POINT_get_affine_coordinates)(group, point, x.get(), y.get(), nullptr) == 1);
    return {from_openssl(x.get()), from_openssl(y.get())};
}

} // namespace

NamedCurve standard_curve(const std::string& name) {
    const auto group =
        owned(OPENSSL(EC_GROUP_new_by_curve_name)(OPENSSL(OBJ_sn2nid)(name.c_str())), OPENSSL(EC_GROUP_free));
    const auto p = to_openssl(0), a = to_openssl(0), b = to_openssl(0);
    require_openssl(OPENSSL(EC_GROUP_get_curve)(group.get(), p.get(), a.get(), b.get(), nullptr) == 1);
    return {{from_openssl(p.get()), from_openssl(a.get()), from_openssl(b.get())},
            affine(group.get(), OPENSSL(EC_GROUP_get0_generator)(group.get())),
            from_openssl(OPENSSL(EC_GROUP_get0_order)(group.get()))};
}

std::optional<AffinePoint> multiply(const PrimeCurve& curve, const AffinePoint& point, const Number& k) {
    const auto p = to_openssl(curve.p), a = to_openssl(curve.a), b = to_openssl(curve.b);
    const auto x = to_openssl(point.x), y = to_openssl(point.y), scalar = to_openssl(k);
    const auto owner =
        owned(OPENSSL(EC_GROUP_new_curve_GFp)(p.get(), a.get(), b.get(), nullptr), OPENSSL(EC_GROUP_free));
    const EC_GROUP* group = owner.get();
    const auto base = owned(OPENSSL(EC_POINT_new)(group), OPENSSL(EC_POINT_free));
    const auto product = owned(OPENSSL(EC_POINT_new)(group), OPENSSL(EC_POINT_free));
    require_openssl(OPENSSL(EC_POINT_set_affine_coordinates)(group, base.get(), x.get(), y.get(), nullptr) == 1);
    require_openssl(OPENSSL(EC_POINT_mul)(group, product.get(), nullptr, base.get(), scalar.get(), nullptr) == 1);
    if (OPENSSL(EC_POINT_is_at_infinity)(group, product.get()) == 1) return std::nullopt;
    return affine(group, product.get());
}

} // namespace pzsim::tables
