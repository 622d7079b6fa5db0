// SR's carry and overflow flags. Every addition sets them and hardly anything reads them, so the core keeps what they
// follow from, and works them out when asked.
//
// They are those of the addition that gave `sum` from `addend`. If bit 32 of `addend` is set, the overflow is instead
// that of the signed product of `multiplicand` and `multiplier`.
#pragma once

#include "registers.hpp"

namespace pzsim::or1k {

namespace flags {
inline constexpr Register sum = named("sum");
inline constexpr Register addend = named("addend");
inline constexpr Register multiplicand = named("multiplicand");
inline constexpr Register multiplier = named("multiplier");
} // namespace flags

// Where a + b gave `sum`.
inline Bit addition_overflows(U32 sum, U32 a, U32 b) {
    return ((sum ^ a) & (sum ^ b)) >> 31;
}

inline Bit carry(const Builder& b) {
    return b.read(flags::sum).less_unsigned(low_word(b.read64(flags::addend)));
}

inline Bit overflow(const Builder& b) {
    const U32 sum = b.read(flags::sum);
    const U64 addend = b.read64(flags::addend);
    const U64 product = sign_extend(b.read(flags::multiplicand)) * sign_extend(b.read(flags::multiplier));
    return select(high_word(addend) & 1, product.differs(sign_extend(low_word(product))),
                  addition_overflows(sum, sum - low_word(addend), low_word(addend)));
}

// A subtraction has the flags of the addition that undoes it.
inline void set_flags_by_addition(const Builder& b, U32 sum, U32 addend) {
    b.write(flags::sum, sum);
    b.write(flags::addend, zero_extend(addend));
}

inline void set_overflow_by_product(const Builder& b, U32 multiplicand, U32 multiplier) {
    b.write(flags::multiplicand, multiplicand);
    b.write(flags::multiplier, multiplier);
    b.write(flags::addend, b.read64(flags::addend) | uint64_t{1} << 32);
}

inline void set_overflow(const Builder& b, Bit overflows) {
    set_overflow_by_product(b, overflows << 16, b.u32(1 << 16));
}

// An operation that sets both from bits uses the product for the overflow, which keeps their secrets apart.
inline void set_flags(const Builder& b, Bit carries, Bit overflows) {
    b.write(flags::sum, 0);
    b.write(flags::addend, join(b.u32(1), carries));
    b.write(flags::multiplicand, overflows << 16);
    b.write(flags::multiplier, 1 << 16);
}

inline void set_carry(const Builder& b, Bit carries) {
    set_flags(b, carries, overflow(b));
}

} // namespace pzsim::or1k
