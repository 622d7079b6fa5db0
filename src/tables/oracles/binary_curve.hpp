// The curve B-233 and its fields, as OpenSSL has them.
#pragma once

#include "tables/values.hpp"

namespace pzsim::tables::b233 {

struct Point {
    Number x, y;
};

struct Signature {
    Number r, s;
};

Number order();
// The generator times a scalar from 1 to the order less 1.
Point public_key(const Number& scalar);
Signature sign(const Number& private_key, const Number& nonce, const Bytes& digest);
// False also for a key that is not in the generator's group.
bool verify(const Point& key, const Signature& signature, const Bytes& digest);

Number binary_product(const Number& a, const Number& b);
// 0 for 0.
Number binary_inverse(const Number& a);

} // namespace pzsim::tables::b233
