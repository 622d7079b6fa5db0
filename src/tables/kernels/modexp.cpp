#include "tables/kernel.hpp"

#include <fmt/core.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

constexpr size_t most_modulus_bits = 4096;

Task prepare_modexp(const Inputs& inputs, bool /*decrypt*/) {
    Number base = inputs.number("base");
    const Number exponent = inputs.number("exponent");
    const Number modulus = inputs.number("modulus");
    const size_t bits = bit_length(modulus);
    if (modulus % 2 == 0) throw Error{"modulus is even; give an odd one, as Montgomery's multiplication needs"};
    if (modulus == 1) throw Error{"modulus is 1; give an odd one of at least 3"};
    if (bits > most_modulus_bits)
        throw Error{fmt::format("modulus has {} bits; give at most {}", bits, most_modulus_bits)};
    if (bit_length(exponent) > bits)
        throw Error{fmt::format("exponent has {} bits; give at most the modulus's {}", bit_length(exponent), bits)};
    if (bit_length(base) > bits) base %= modulus;

    Number result;
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
    const size_t size = stored_bytes(bits);
    return {{{"base", stored({base}, size), Storage::SecretInScratchpad},
             {"exponent", stored({exponent}, size), Storage::SecretInScratchpad},
             {"modulus", stored({modulus}, size)}},
            {{"result", stored({result}, size)}},
            [=](const std::vector<Operand>& outputs) -> Outputs {
                return {{"result", hex(stored_numbers(outputs[0].bytes, size)[0], modulus)}};
            }};
}

// RSA with a full-length exponent and no CRT.
std::vector<std::string> random_modexp_inputs(const std::string& bits, Random& random) {
    const Number modulus = random.of_bits(std::stoul(bits)) | 1;
    return {"modulus=" + hex(modulus), "base=" + hex(random.below(modulus)),
            "exponent=" + hex(random.of_bits(std::stoul(bits)))};
}

} // namespace

Kernel modexp_kernel() {
    return {"modexp",
            "modexp",
            {"base", "exponent", "modulus"},
            "result",
            "GMP",
            {{"base", "modexp_base", Protection::None},
             {"fast", "modexp_fast", Protection::Isolated},
             {"fast-small", "modexp_fast_small", Protection::Isolated},
             {"secure", "modexp_secure", Protection::ConstantTime},
             tuned_variant("modexp")},
            prepare_modexp,
            random_modexp_inputs,
            false,
            {"secure", "base"}};
}

} // namespace pzsim::tables
