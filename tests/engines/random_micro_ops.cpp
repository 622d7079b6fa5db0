#include "engines/random_code.hpp"

namespace pzsim::test {
namespace {

using namespace uop;

constexpr uint16_t wide_file = 1;
constexpr uint16_t wide_count = 6;
constexpr uint16_t flag_file = 2;
constexpr std::array<pz_register_file, 2> files{{{"wide", wide_count, 64}, {"flag", 1, 1}}};

class Composer {
public:
    Composer(Builder& b, const Operands& op) : b_(b), op_(op), dice_(op.word), words_{b.read(op.a), b.read(op.d)} {
        for (int n = 0; n < 2; ++n) wides_.push_back(b.read64(wide_register()));
        bits_.push_back(b.read({flag_file, 0}));
    }

    void compute() {
        for (unsigned steps = dice_.pick(std::array{1U, 2U, 4U, 40U}); steps > 0; --steps)
            dice_.one_in(2) ? step(words_) : step(wides_);
    }

    void access_memory(bool is_store) {
        U32 address = b_.read(op_.a);
        if (dice_.one_in(2)) address = address + table_offset();
        if (dice_.one_in(4)) address = address + (dice_.below(64) - 32);
        if (dice_.one_in(8))
            address = table_offset() + dice_.pick(std::array{0x8000'4000U, 0x3000'2700U, 0xffffU, 0xffff'fff0U});
        if (dice_.one_in(16)) b_.trap_if((dice_.pick(words_) & 63).equals(1), PZ_TRAP_MISALIGNED_LOAD, address);
        const uint32_t offset = dice_.below(64) - 32;
        const uint32_t bytes = 1U << dice_.below(4);
        if (bytes == 8 && is_store) {
            b_.store128(address, offset, {dice_.pick(wides_), operand(wides_)});
        } else if (bytes == 8) {
            wides_.push_back(b_.load128(address, offset).high);
        } else if (is_store) {
            b_.store(address, offset, bytes, operand(words_));
        } else {
            words_.push_back(b_.load(address, offset, bytes, dice_.one_in(2)));
        }
    }

    void write_results() {
        b_.write(op_.d, words_.back());
        if (!dice_.one_in(3)) b_.write(wide_register(), wides_.back());
        if (dice_.one_in(4)) b_.write(wide_register(), dice_.pick(wides_));
        if (dice_.one_in(2)) b_.write({flag_file, 0}, bits_.back());
    }

private:
    U32 table_offset() {
        const U32 index = dice_.pick(words_) & dice_.pick(std::array{3U, 63U, 255U});
        return (dice_.one_in(3) ? index + dice_.below(64) : index) << dice_.below(5);
    }

    Register wide_register() { return {wide_file, uint16_t(dice_.below(wide_count))}; }

    template <unsigned Bits>
    Value<Bits> operand(const std::vector<Value<Bits>>& values) {
        if (!dice_.one_in(4)) return dice_.one_in(2) ? values.back() : dice_.pick(values);
        if constexpr (Bits == 32) {
            return b_.u32(uint32_t(dice_.edgy(32)));
        } else {
            return b_.u64(dice_.edgy(64));
        }
    }

    template <unsigned Bits>
    void step(std::vector<Value<Bits>>& values) {
        const Value<Bits> x = operand(values);
        const Value<Bits> y = operand(values);
        const Bit bit = dice_.one_in(4) ? b_.u32(dice_.below(2)) : bits_.back();
        const uint32_t count = dice_.below(Bits);
        switch (dice_.below(15)) {
        case 0: values.push_back(x << count | x >> (Bits - count)); break;
        case 1: values.push_back(x << count >> count); break;
        case 2: values.push_back(x + (y << dice_.below(5))); break;
        case 3: words_.push_back(dice_.pick(words_) + x.less_unsigned(y)); break;
        case 4: {
            const auto sum = add_with_carry(x, y, bit);
            values.push_back(sum.value);
            bits_.push_back(sum.carry);
            break;
        }
        case 5: values.push_back(select(dice_.one_in(2) ? bit : x.less_signed(y).equals(0), x, y)); break;
        case 6: bits_.push_back(x.template compute<32>(pz_op(PZ_EQUAL + dice_.below(6)), y.handle())); break;
        case 7: convert(); break;
        case 8:
            values.push_back(x + y);
            bits_.push_back(values.back().less_unsigned(dice_.one_in(2) ? x : y));
            words_.push_back((operand(words_) ^ operand(words_)) + bits_.back());
            break;
        case 9: bits_.push_back(x.less_unsigned(x - y)); break;
        case 10: multiply(); break;
        default: values.push_back(x.compute(binary_op(Bits), y.handle()));
        }
    }

    pz_op binary_op(unsigned bits) {
        if (dice_.one_in(8)) return bits == 64 ? PZ_MULTIPLY_HIGH : pz_op(PZ_DIVIDE_UNSIGNED + dice_.below(4));
        if (dice_.one_in(20)) return PZ_COUNT_LEADING_ZEROS;
        return dice_.one_in(2) ? pz_op(PZ_ADD + dice_.below(3)) : pz_op(PZ_AND + dice_.below(7));
    }

    void multiply() {
        const U128 product = multiply_wide(operand(wides_), operand(wides_));
        wides_.push_back(product.low ^ product.high);
        const U32 x = operand(words_);
        const U32 y = operand(words_);
        const U32 low = x * y;
        wides_.push_back(zero_extend(y) * zero_extend(x));
        words_.push_back(low + low_word(wides_.back() >> 32));
    }

    void convert() {
        switch (dice_.below(4)) {
        case 0: wides_.push_back(zero_extend(operand(words_))); break;
        case 1: wides_.push_back(sign_extend(operand(words_))); break;
        case 2: words_.push_back(words_.back() ^ bits_.back()); break;
        default: words_.push_back(low_word(operand(wides_)));
        }
    }

    Builder& b_;
    const Operands& op_;
    Dice dice_;
    std::vector<U32> words_, bits_;
    std::vector<U64> wides_;
};

template <pz_timing Timing>
struct Compose {
    void operator()(Builder& b, const Operands& op) const {
        Composer composer{b, op};
        if (Timing == PZ_TIMING_LOAD) composer.access_memory(false);
        composer.compute();
        if (Timing == PZ_TIMING_STORE) composer.access_memory(true);
        composer.write_results();
    }
};

// Closes a counted loop over the instructions before it, which moves a pointer.
struct Loop {
    void operator()(Builder& b, const Operands& op) const {
        Dice dice{op.word};
        const Register pointer{0, uint16_t(8 + dice.below(2))};
        const U32 next = b.read(pointer) + dice.pick(std::array{1U, 4U, -4U, -1U});
        b.write(pointer, next);
        b.jump_if((next & dice.pick(std::array{0x3cU, 0xfcU})).differs(0), b.u32(op.pc - 4 * (1 + dice.below(4))));
    }
};

constexpr Format format{"{d}, {a}, {i}", {operand::reg('d'), operand::reg('a'), operand::number('i', PZ_OPERAND_HEX)}};

constexpr auto instructions = records({
    {"mix", "", format, {"iiiiiiiiiiii aaaaa 000 ddddd 1111011"}, PZ_TIMING_ALU, Compose<PZ_TIMING_ALU>{}},
    {"mix.load", "", format, {"iiiiiiiiiiii aaaaa 001 ddddd 1111011"}, PZ_TIMING_LOAD, Compose<PZ_TIMING_LOAD>{}},
    {"mix.store", "", format, {"iiiiiiiiiiii aaaaa 010 ddddd 1111011"}, PZ_TIMING_STORE, Compose<PZ_TIMING_STORE>{}},
    {"mix.loop", "", format, {"iiiiiiiiiiii aaaaa 011 ddddd 1111011"}, PZ_TIMING_BRANCH, Loop{}},
});

} // namespace

constexpr pz_extension random_micro_ops = core_extension("random", "rv32", instructions, files);

} // namespace pzsim::test
