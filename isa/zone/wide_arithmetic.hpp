// The 128-bit shifter and multiplier, out of 64-bit micro-ops.
#pragma once

#include <pzsim/builder.hpp>

namespace pzsim::zone {

using namespace uop;

// `count` is below 128.
inline U128 shift_left(const Builder& b, const U128& value, uint32_t count) {
    if (count == 0) return value;
    if (count >= 64) return {b.u64(0), value.low << (count - 64)};
    return {value.low << count, value.high << count | value.low >> (64 - count)};
}

inline U128 shift_right(const Builder& b, const U128& value, uint32_t count) {
    if (count == 0) return value;
    if (count >= 64) return {value.high >> (count - 64), b.u64(0)};
    return {value.low >> count | value.high << (64 - count), value.high >> count};
}

// `count` is taken modulo 128. The bits that cross over move in two steps, so that none do for a count of 0.
inline U128 shift_left(const Builder& b, const U128& value, U32 count) {
    const U64 low = value.low << count;
    const U64 high = value.high << count | value.low >> 1 >> ~count;
    return select((count & 64).differs(0), U128{b.u64(0), low}, U128{low, high});
}

inline U128 shift_right(const Builder& b, const U128& value, U32 count) {
    const U64 high = value.high >> count;
    const U64 low = value.low >> count | value.high << 1 << ~count;
    return select((count & 64).differs(0), U128{high, b.u64(0)}, U128{low, high});
}

struct Product {
    U128 low, high;
};

inline Product multiply(const Builder& b, const U128& x, const U128& y) {
    // The 192-bit product of x and one half of y.
    struct Row {
        U64 bottom;
        U128 top;
    };
    const auto row = [&](U64 half) {
        const U128 low = multiply_wide(half, x.low);
        const U128 high = multiply_wide(half, x.high);
        return Row{low.low, add_with_carry(high, {low.high, b.u64(0)}, b.u32(0)).value};
    };
    const Row first = row(y.low);
    const Row second = row(y.high);
    const auto middle = add_with_carry(first.top, {second.bottom, second.top.low}, b.u32(0));
    const auto top = add_with_carry(second.top.high, b.u64(0), middle.carry);
    return {{first.bottom, middle.value.low}, {middle.value.high, top.value}};
}

} // namespace pzsim::zone
