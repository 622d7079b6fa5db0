// ECDSA verification on B-233, and single operations in its two fields.
#include "tables/kernel.hpp"
#include "tables/oracles/binary_curve.hpp"

#include <fmt/core.h>
#include <pzsim/b233.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

constexpr size_t element_bytes = stored_bytes(PZ_B233_BITS);

// A number that is too long for the firmware is as much out of range as the greatest that fits.
Operand element(std::string name, const Number& value) {
    const Number greatest = (Number{1} << 8 * element_bytes) - 1;
    return {.name = std::move(name), .bytes = stored({std::min(value, greatest)}, element_bytes), .holds_words = true};
}

std::vector<Variant> variants(const std::string& stem) {
    return {{"base", stem + "_base", Protection::None},
            {"coprocessor", stem + "_coprocessor", Protection::None, {"b233"}}};
}

Task prepare_verification(const Inputs& inputs, bool /*decrypt*/) {
    const b233::Point key{inputs.number("qx"), inputs.number("qy")};
    const b233::Signature signature{inputs.number("r"), inputs.number("s")};
    const Bytes digest = inputs.bytes("digest");
    if (digest.empty()) throw Error{"digest is empty; give the hash of the message, in hex"};
    return {{element("qx", key.x),
             element("qy", key.y),
             element("r", signature.r),
             element("s", signature.s),
             {"digest", digest}},
            {{"valid", {b233::verify(key, signature, digest) ? uint8_t{1} : uint8_t{0}}}},
            [](const std::vector<Operand>& outputs) -> Outputs {
                return {{"valid", hex(outputs[0].bytes)}};
            }};
}

std::vector<std::string> random_signature(const std::string& /*shape*/, Random& random) {
    const Number order = b233::order(), private_key = random.below(order), nonce = random.below(order);
    const Bytes digest = random.bytes(32);
    const b233::Point key = b233::public_key(private_key);
    const b233::Signature signature = b233::sign(private_key, nonce, digest);
    return {"qx=" + hex(key.x), "qy=" + hex(key.y), "r=" + hex(signature.r), "s=" + hex(signature.s),
            "digest=" + hex(digest)};
}

struct FieldOperation {
    const char* name;
    pz_b233_operation code;
    bool has_b;
    Number (*result)(const Number& a, const Number& b, const Number& p);

    bool is_binary() const { return code < PZ_FP_ADD; }
    // All elements lie below this.
    Number limit() const { return is_binary() ? Number{Number{1} << PZ_B233_BITS} : b233::order(); }
};

Number prime_inverse(const Number& a, const Number& /*b*/, const Number& p) {
    Number inverse;
    return mpz_invert(inverse.get_mpz_t(), a.get_mpz_t(), p.get_mpz_t()) != 0 ? inverse : 0;
}

using In = const Number&;
constexpr std::array<FieldOperation, 8> field_operations{{
    {"f2m-add", PZ_F2M_ADD, true, [](In a, In b, In) -> Number { return a ^ b; }},
    {"f2m-square", PZ_F2M_SQUARE, false, [](In a, In, In) { return b233::binary_product(a, a); }},
    {"f2m-mul", PZ_F2M_MULTIPLY, true, [](In a, In b, In) { return b233::binary_product(a, b); }},
    {"f2m-inv", PZ_F2M_INVERT, false, [](In a, In, In) { return b233::binary_inverse(a); }},
    {"fp-add", PZ_FP_ADD, true, [](In a, In b, In p) -> Number { return (a + b) % p; }},
    {"fp-sub", PZ_FP_SUBTRACT, true, [](In a, In b, In p) -> Number { return (a + p - b) % p; }},
    {"fp-mul", PZ_FP_MULTIPLY, true, [](In a, In b, In p) -> Number { return a * b % p; }},
    {"fp-inv", PZ_FP_INVERT, false, prime_inverse},
}};

Task prepare_operation(const FieldOperation& operation, const Inputs& inputs) {
    const Number limit = operation.limit();
    const auto read = [&](const std::string& key) {
        Number value = inputs.number(key);
        if (value < limit) return value;
        throw Error{fmt::format("{} is not in the field; give a number below {}", key, hex(limit))};
    };
    const Number a = read("a"), b = operation.has_b ? read("b") : 0;
    return {{element("a", a), element("b", b), {"operation", {uint8_t(operation.code)}}},
            {element("c", operation.result(a, b, limit))},
            [=](const std::vector<Operand>& outputs) -> Outputs {
                return {{"c", hex(stored_numbers(outputs[0].bytes, element_bytes)[0], limit)}};
            }};
}

Kernel field_kernel(const FieldOperation& operation) {
    const std::vector<std::string> keys =
        operation.has_b ? std::vector<std::string>{"a", "b"} : std::vector<std::string>{"a"};
    return {std::string{"b233-"} + operation.name,
            "b233",
            keys,
            "c",
            operation.is_binary() && operation.code != PZ_F2M_ADD ? "OpenSSL" : "GMP",
            variants("b233_field"),
            [=](const Inputs& inputs, bool) { return prepare_operation(operation, inputs); },
            [=](const std::string&, Random& random) {
                std::vector<std::string> assignments = keys;
                for (std::string& key : assignments) key += "=" + hex(random.below(operation.limit()));
                return assignments;
            }};
}

} // namespace

std::vector<Kernel> b233_kernels() {
    std::vector<Kernel> kernels{{"ecdsa-b233",
                                 "b233",
                                 {"qx", "qy", "r", "s", "digest"},
                                 "valid",
                                 "OpenSSL",
                                 variants("ecdsa_b233"),
                                 prepare_verification,
                                 random_signature}};
    std::ranges::transform(field_operations, std::back_inserter(kernels), field_kernel);
    return kernels;
}

} // namespace pzsim::tables
