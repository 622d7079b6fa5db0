// The typed C++ form of the micro-op builder. Operators on values record micro-ops; they compute nothing.
#pragma once

#include <pzsim/extension.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace pzsim::uop {

using Register = pz_register;
using Operands = pz_operands;

constexpr Register general_register(uint16_t index) {
    return {0, index};
}

template <unsigned Bits>
class Value;
using U32 = Value<32>;
using U64 = Value<64>;
using Bit = U32; // holds 0 or 1

template <unsigned Bits>
class Value {
public:
    using Integer = std::conditional_t<Bits == 32, uint32_t, uint64_t>;

    Value(const pz_builder* builder, pz_value handle) : builder_(builder), handle_(handle) {}

    pz_value handle() const { return handle_; }

    template <unsigned ResultBits = Bits>
    Value<ResultBits> compute(pz_op op, pz_value b = 0, pz_value c = 0) const {
        return {builder_, builder_->compute(builder_->context, op, handle_, b, c)};
    }

    // The handle of a second operand, which may be a plain number.
    pz_value operand(Value other) const { return other.handle_; }
    pz_value operand(Integer number) const { return builder_->constant(builder_->context, Bits, number); }

    Value operator+(auto other) const { return compute(PZ_ADD, operand(other)); }
    Value operator-(auto other) const { return compute(PZ_SUBTRACT, operand(other)); }
    Value operator*(auto other) const { return compute(PZ_MULTIPLY, operand(other)); }
    Value operator&(auto other) const { return compute(PZ_AND, operand(other)); }
    Value operator|(auto other) const { return compute(PZ_OR, operand(other)); }
    Value operator^(auto other) const { return compute(PZ_XOR, operand(other)); }
    Value operator~() const { return *this ^ ~Integer{0}; }
    Value operator<<(auto count) const { return compute(PZ_SHIFT_LEFT, shift_count(count)); }
    Value operator>>(auto count) const { return compute(PZ_SHIFT_RIGHT, shift_count(count)); }
    Value shift_right_signed(auto count) const { return compute(PZ_SHIFT_RIGHT_SIGNED, shift_count(count)); }
    Value rotate_right(auto count) const { return compute(PZ_ROTATE_RIGHT, shift_count(count)); }
    Value leading_zeros() const { return compute(PZ_COUNT_LEADING_ZEROS); }

    Bit equals(auto other) const { return compute<32>(PZ_EQUAL, operand(other)); }
    Bit differs(auto other) const { return compute<32>(PZ_NOT_EQUAL, operand(other)); }
    Bit less_unsigned(auto other) const { return compute<32>(PZ_LESS_UNSIGNED, operand(other)); }
    Bit at_least_unsigned(auto other) const { return compute<32>(PZ_AT_LEAST_UNSIGNED, operand(other)); }
    Bit less_signed(auto other) const { return compute<32>(PZ_LESS_SIGNED, operand(other)); }
    Bit at_least_signed(auto other) const { return compute<32>(PZ_AT_LEAST_SIGNED, operand(other)); }

private:
    pz_value shift_count(U32 count) const { return count.handle(); }
    pz_value shift_count(uint32_t count) const { return operand(count); }

    const pz_builder* builder_;
    pz_value handle_;
};

inline U64 zero_extend(U32 value) {
    return value.compute<64>(PZ_ZERO_EXTEND);
}
inline U64 sign_extend(U32 value) {
    return value.compute<64>(PZ_SIGN_EXTEND);
}
inline U32 low_word(U64 value) {
    return value.compute<32>(PZ_TRUNCATE);
}
inline U32 high_word(U64 value) {
    return low_word(value >> 32);
}
inline U64 join(U32 high, U32 low) {
    return zero_extend(high) << 32 | zero_extend(low);
}

template <unsigned Bits>
Value<Bits> select(Bit condition, Value<Bits> if_set, auto if_clear) {
    return if_set.compute(PZ_SELECT, if_set.operand(if_clear), condition.handle());
}

struct U128 {
    U64 low, high;

    U128 operator&(const U128& other) const { return {low & other.low, high & other.high}; }
    U128 operator|(const U128& other) const { return {low | other.low, high | other.high}; }
    U128 operator^(const U128& other) const { return {low ^ other.low, high ^ other.high}; }
    U128 operator~() const { return {~low, ~high}; }
};

inline U128 select(Bit condition, const U128& if_set, const U128& if_clear) {
    return {select(condition, if_set.low, if_clear.low), select(condition, if_set.high, if_clear.high)};
}

template <class T>
struct Sum {
    T value;
    Bit carry;
};

template <unsigned Bits>
Sum<Value<Bits>> add_with_carry(Value<Bits> a, Value<Bits> b, Bit carry) {
    return {a.compute(PZ_ADD_WITH_CARRY, b.handle(), carry.handle()),
            a.template compute<32>(PZ_CARRY_OUT, b.handle(), carry.handle())};
}

inline Sum<U128> add_with_carry(const U128& a, const U128& b, Bit carry) {
    const auto low = add_with_carry(a.low, b.low, carry);
    const auto high = add_with_carry(a.high, b.high, low.carry);
    return {{low.value, high.value}, high.carry};
}

inline U128 multiply_wide(U64 a, U64 b) {
    return {a * b, a.compute(PZ_MULTIPLY_HIGH, b.handle())};
}

class Builder {
public:
    explicit Builder(const pz_builder* table) : table_(table) {}

    U32 u32(uint32_t value) const { return {table_, table_->constant(table_->context, 32, value)}; }
    U64 u64(uint64_t value) const { return {table_, table_->constant(table_->context, 64, value)}; }

    U32 read(Register source) const { return {table_, table_->read(table_->context, source, 0)}; }
    U64 read64(Register source, uint32_t part = 0) const {
        return {table_, table_->read(table_->context, source, part)};
    }
    U128 read128(Register source) const { return {read64(source, 0), read64(source, 1)}; }

    template <unsigned Bits>
    void write(Register target, Value<Bits> value, uint32_t part = 0) const {
        table_->write(table_->context, target, part, value.handle());
    }
    void write(Register target, uint32_t value) const { write(target, u32(value)); }
    void write(Register target, const U128& value) const {
        write(target, value.low, 0);
        write(target, value.high, 1);
    }

    U32 load(U32 base, uint32_t offset, uint32_t bytes, bool is_signed = false) const {
        return {table_, load_handle(base, offset, bytes, is_signed)};
    }
    U128 load128(U32 base, uint32_t offset) const {
        return {{table_, load_handle(base, offset, 8, false)}, {table_, load_handle(base, offset + 8, 8, false)}};
    }
    template <unsigned Bits>
    void store(U32 base, uint32_t offset, uint32_t bytes, Value<Bits> value) const {
        table_->store(table_->context, base.handle(), static_cast<int32_t>(offset), bytes, value.handle());
    }
    void store128(U32 base, uint32_t offset, const U128& value) const {
        store(base, offset, 8, value.low);
        store(base, offset + 8, 8, value.high);
    }

    void jump(U32 target) const { jump_if(u32(1), target); }
    void jump_if(Bit condition, uint32_t target) const { jump_if(condition, u32(target)); }
    void jump_if(Bit condition, U32 target) const {
        table_->jump_if(table_->context, condition.handle(), target.handle());
    }

    void trap_if(Bit condition, pz_trap trap, U32 detail) const {
        table_->trap_if(table_->context, condition.handle(), trap, detail.handle());
    }
    void trap(pz_trap trap, uint32_t detail = 0) const { trap_if(u32(1), trap, u32(detail)); }

    U64 service(pz_service which, const auto&... arguments) const {
        const std::initializer_list<pz_value> handles{arguments.handle()...};
        return {table_, table_->service(table_->context, which, handles.begin(), handles.size())};
    }

    template <size_t Outputs>
    std::array<U64, Outputs> call(pz_callback callback, const auto&... inputs) const {
        const std::initializer_list<pz_value> handles{inputs.handle()...};
        std::array<pz_value, Outputs> outputs{};
        table_->call(table_->context, callback, handles.begin(), handles.size(), outputs.data(), Outputs);
        return [&]<size_t... N>(std::index_sequence<N...>) {
            return std::array<U64, Outputs>{U64{table_, outputs[N]}...};
        }
        (std::make_index_sequence<Outputs>{});
    }

private:
    pz_value load_handle(U32 base, uint32_t offset, uint32_t bytes, bool is_signed) const {
        return table_->load(table_->context, base.handle(), static_cast<int32_t>(offset), bytes, is_signed);
    }

    const pz_builder* table_;
};

} // namespace pzsim::uop
