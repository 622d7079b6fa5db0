#include "tables/values.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <pzsim/error.hpp>

#include <algorithm>

namespace pzsim::tables {
namespace {

void check_digits(const std::string& key, std::string_view text) {
    const size_t bad = text.find_first_not_of("0123456789abcdef");
    if (bad == std::string_view::npos) return;
    throw Error{fmt::format("{} has {:?} after {} hex digits; give only 0-9 and a-f", key, text.substr(bad, 8), bad)};
}

Number parse_number(const std::string& key, std::string_view text) {
    const std::string digits{text.substr(text.starts_with("0x") ? 2 : 0)};
    check_digits(key, digits);
    if (digits.empty()) throw Error{fmt::format("{} lacks its digits; give a number in hex, such as 0 or 1f", key)};
    return Number{digits, 16};
}

} // namespace

size_t bit_length(const Number& number) {
    return number == 0 ? 0 : mpz_sizeinbase(number.get_mpz_t(), 2);
}

bool is_prime(const Number& number) {
    return mpz_probab_prime_p(number.get_mpz_t(), 25) != 0;
}

Bytes stored(const std::vector<Number>& numbers, size_t size) {
    Bytes bytes(numbers.size() * size);
    for (size_t n = 0; n < numbers.size(); ++n) {
        if (bit_length(numbers[n]) > 8 * size) throw std::logic_error{"a number does not fit its operand"};
        mpz_export(&bytes[n * size], nullptr, -1, 1, 0, 0, numbers[n].get_mpz_t());
    }
    return bytes;
}

std::vector<Number> stored_numbers(std::span<const uint8_t> bytes, size_t size) {
    std::vector<Number> numbers(bytes.size() / size);
    for (size_t n = 0; n < numbers.size(); ++n) mpz_import(numbers[n].get_mpz_t(), size, -1, 1, 0, 0, &bytes[n * size]);
    return numbers;
}

std::string hex(std::span<const uint8_t> bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string hex(const Number& number, const Number& modulus) {
    return fmt::format("{:0>{}}", number.get_str(16), (bit_length(modulus) + 7) / 8 * 2);
}

std::string hex_list(const std::vector<Number>& numbers) {
    std::string text;
    for (const Number& number : numbers) text += (text.empty() ? "" : ",") + hex(number);
    return text;
}

Inputs::Inputs(std::string_view kernel, const std::vector<std::string>& keys,
               const std::vector<std::string>& assignments) {
    const std::string usage = fmt::format("{} takes {}=...", kernel, fmt::join(keys, "=... "));
    for (const std::string& assignment : assignments) {
        std::string text = lower_case(assignment);
        std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
        const size_t equals = text.find('=');
        if (equals == std::string::npos) throw Error{fmt::format("'{:.40}' is not KEY=VALUE; {}", assignment, usage)};
        const std::string key = text.substr(0, equals);
        if (std::ranges::find(keys, key) == keys.end())
            throw Error{fmt::format("there is no input '{:.40}'; {}{}", key, suggestion(key, keys), usage)};
        // OpenSSL prints colons between bytes.
        std::string value = text.substr(equals + 1);
        std::erase_if(value, [](char letter) { return letter == ':' || letter == '_'; });
        if (!values_.emplace(key, std::move(value)).second)
            throw Error{fmt::format("{} is given twice; give it once", key)};
    }
    for (const std::string& key : keys)
        if (!values_.contains(key)) throw Error{fmt::format("{} is missing; {}", key, usage)};
}

Bytes Inputs::bytes(const std::string& key) const {
    // As in C, each byte may have its own 0x and a comma.
    std::string digits;
    for (std::string_view rest = text(key); !rest.empty(); rest.remove_prefix(std::min<size_t>(rest.size(), 2))) {
        if (rest.starts_with(',')) rest.remove_prefix(1);
        if (!rest.starts_with("0x")) digits += rest.substr(0, 2);
    }
    check_digits(key, digits);
    if (digits.size() % 2 != 0)
        throw Error{fmt::format("{} has {} hex digits; give two for each byte", key, digits.size())};
    Bytes bytes;
    for (size_t n = 0; n < digits.size(); n += 2)
        bytes.push_back(uint8_t(std::stoul(digits.substr(n, 2), nullptr, 16)));
    return bytes;
}

Number Inputs::number(const std::string& key) const {
    return parse_number(key, text(key));
}

std::vector<Number> Inputs::elements(const std::string& key, const Number& p, size_t count) const {
    const std::string_view list = text(key);
    std::vector<Number> numbers;
    for (size_t begin = 0, end = 0; begin <= list.size(); begin = end + 1) {
        end = std::min(list.find(',', begin), list.size());
        numbers.push_back(parse_number(key, list.substr(begin, end - begin)));
        if (numbers.back() >= p) throw Error{fmt::format("{} is not below p; give it modulo p", key)};
    }
    if (count == 0 || numbers.size() == count) return numbers;
    throw Error{fmt::format("{} has the wrong number of parts; give {}", key,
                            count == 1 ? "one number" : fmt::format("{} numbers, as in {}=c0,c1", count, key))};
}

Random::Random(uint64_t seed, unsigned sample) {
    std::seed_seq sequence{uint32_t(seed), uint32_t(seed >> 32), sample};
    engine_.seed(sequence);
}

Bytes Random::bytes(size_t count) {
    Bytes result(count);
    for (uint8_t& byte : result) byte = uint8_t(engine_());
    return result;
}

Number Random::of_bits(size_t bits) {
    const Number top = Number{1} << (bits - 1);
    return top + stored_numbers(bytes(stored_bytes(bits)), stored_bytes(bits)).front() % top;
}

Number Random::below(const Number& limit) {
    return 1 + of_bits(bit_length(limit) + 64) % (limit - 1);
}

} // namespace pzsim::tables
