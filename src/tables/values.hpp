// Numbers and byte strings, as users type them and as kernels hold them.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace pzsim::tables {

using Number = mpz_class;
using Bytes = std::vector<uint8_t>;

size_t bit_length(const Number& number);
bool is_prime(const Number& number);

// The bytes that a number of that many bits takes in a kernel: whole 128-bit limbs.
constexpr size_t stored_bytes(size_t bits) {
    return (bits + 127) / 128 * 16;
}
// Lowest byte first, `size` bytes for each.
Bytes stored(const std::vector<Number>& numbers, size_t size);
std::vector<Number> stored_numbers(std::span<const uint8_t> bytes, size_t size);

std::string hex(std::span<const uint8_t> bytes);
// With leading zeros up to the length of `modulus` in bytes.
std::string hex(const Number& number, const Number& modulus = 0);
// Such as "1f,02".
std::string hex_list(const std::vector<Number>& numbers);

// The KEY=VALUE arguments of one kernel. Whatever is wrong with them throws pzsim::Error.
class Inputs {
public:
    Inputs(std::string_view kernel, const std::vector<std::string>& keys, const std::vector<std::string>& assignments);

    // In lower case, without spaces.
    const std::string& text(const std::string& key) const { return values_.at(key); }
    Bytes bytes(const std::string& key) const;
    Number number(const std::string& key) const;
    // Numbers with commas between them, each below `p`. A count of 0 allows any.
    std::vector<Number> elements(const std::string& key, const Number& p, size_t count) const;
    Number element(const std::string& key, const Number& p) const { return elements(key, p, 1).front(); }

private:
    std::map<std::string, std::string> values_;
};

// The same values on every host.
class Random {
public:
    Random(uint64_t seed, unsigned sample);

    Bytes bytes(size_t count);
    // With its top bit set.
    Number of_bits(size_t bits);
    // From 1 to limit - 1.
    Number below(const Number& limit);

private:
    std::mt19937_64 engine_;
};

} // namespace pzsim::tables
