#include "tables/kernel.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <pzsim/error.hpp>

namespace pzsim::tables {
namespace {

template <class Item>
const Item& find_named(const std::vector<Item>& items, std::string_view typed, const std::string& kind) {
    const std::string name = lower_case(trimmed(typed));
    std::vector<std::string> names;
    for (const Item& item : items) {
        if (item.name == name) return item;
        names.push_back(item.name);
    }
    throw Error{fmt::format("'{}' is not a {}; {}give one of {}", typed, kind, suggestion(name, names),
                            fmt::join(names, ", "))};
}

} // namespace

const Variant& Kernel::variant(std::string_view typed) const {
    return find_named(variants, typed, "variant of " + name);
}

std::vector<const Variant*> Kernel::default_variants() const {
    std::vector<const Variant*> order;
    for (const std::string& named : defaults) order.push_back(&variant(named));
    for (auto other = variants.rbegin(); defaults.empty() && other != variants.rend(); ++other)
        order.push_back(&*other);
    return order;
}

Task Kernel::task(const std::vector<std::string>& assignments, bool decrypt) const {
    if (decrypt && !can_decrypt) throw Error{fmt::format("{} is not a cipher; leave out --decrypt", name)};
    return prepare(Inputs{name, inputs, assignments}, decrypt);
}

const std::vector<Kernel>& all_kernels() {
    static const auto kernels = [] {
        std::vector all{modexp_kernel(), ecmul_kernel(), tate_kernel(), x25519_kernel()};
        for (const auto& family : {symmetric_kernels(), b233_kernels(), field_kernels()})
            all.insert(all.end(), family.begin(), family.end());
        return all;
    }();
    return kernels;
}

const Kernel& find_kernel(std::string_view typed) {
    return find_named(all_kernels(), typed, "kernel");
}

Variant tuned_variant(const std::string& kernel) {
    return {
        .name = "tuned", .function = kernel + "_tuned", .protection = Protection::ConstantTime, .prefers = "zone_mac"};
}

Outputs present_coefficients(const std::vector<Operand>& outputs, const Number& p) {
    Outputs shown;
    for (const Number& coefficient : stored_numbers(outputs[0].bytes, stored_bytes(bit_length(p))))
        shown.emplace_back(fmt::format("c{}", shown.size()), hex(coefficient, p));
    return shown;
}

} // namespace pzsim::tables
