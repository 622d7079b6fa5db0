#include "isa_string.hpp"

#include "extensions.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace pzsim::rv32 {
namespace {

using Names = std::set<std::string_view>;

struct Shorthand {
    std::string_view name;
    std::array<std::string_view, 6> members{}; // none if every machine has it
};

constexpr Shorthand shorthands[] = {
    {"b", {"zba", "zbb", "zbs"}},
    {"zkn", {"zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh"}},
    {"zaamo", {"a"}},
    {"zalrsc", {"a"}},
    {"zca", {"c"}},
    {"i"},
    {"zicsr"},
    {"zifencei"},
    {"zicntr"},
    {"zihpm"},
    {"zihintpause"},
};

struct Part {
    const pz_extension& instructions;
    std::string_view name, other_name{};
    std::string_view unless{};
};

constexpr Part parts[] = {
    {base, "i", "", "c"},
    {base_beside_compressed, "c"},
    {multiply, "m", "zmmul"},
    {divide, "m"},
    {compressed, "c"},
    {atomics, "a"},
    {conditional_zero, "zicond"},
    {address_generation, "zba"},
    {basic_bits, "zbb"},
    {zero_extend_half, "zbb", "", "zbkb"},
    {logic_and_rotation, "zbb", "zbkb"},
    {single_bits, "zbs"},
    {packing, "zbkb"},
    {carryless_multiply, "zbc", "zbkc"},
    {carryless_reversed, "zbc"},
    {crossbar, "zbkx"},
    {aes_encryption, "zkne"},
    {aes_decryption, "zknd"},
    {sha2, "zknh"},
};

std::invalid_argument refusal(std::string_view problem) {
    std::string text = std::string{problem} + "; give rv32i and then any of";
    for (const std::string_view name : extension_names) (text += name.size() == 1 ? " " : " _") += name;
    return std::invalid_argument{text};
}

// Takes the next name and its version, such as "m2p0" or "zba", from the front.
std::string_view take_name(std::string_view& rest) {
    const bool is_long = rest.starts_with('z') || rest.starts_with('x') || rest.starts_with('s');
    const std::string_view name = rest.substr(0, is_long ? rest.find_first_of("_0123456789", 1) : 1);
    rest.remove_prefix(name.size());
    const auto take_all = [&](const char* letters) {
        const size_t count = std::min(rest.size(), rest.find_first_not_of(letters));
        rest.remove_prefix(count);
        return count > 0;
    };
    if (take_all("0123456789")) take_all("p0123456789");
    take_all("_");
    return name;
}

Names parse(std::string_view isa) {
    std::string_view rest = isa.substr(4);
    if (rest.starts_with('g')) throw refusal("'g' includes floating point");
    if (!rest.starts_with('i')) throw refusal("the base is not 'i'");
    Names names{"i"};
    while (!rest.empty()) {
        const std::string_view name = take_name(rest);
        if (const auto* group = std::ranges::find(shorthands, name, &Shorthand::name); group != std::end(shorthands)) {
            names.insert(group->members.begin(), group->members.end());
        } else if (std::ranges::count(extension_names, name) > 0) {
            names.insert(name);
        } else {
            throw refusal("there is no extension '" + std::string{name} + "'");
        }
    }
    names.erase("");
    if (names.contains("m")) names.erase("zmmul");
    return names;
}

} // namespace

std::vector<const pz_extension*> extensions_of(std::string_view isa) {
    if (!isa.starts_with("rv32")) return {};
    const Names names = parse(isa);
    std::vector result{&machine_mode};
    for (const Part& part : parts)
        if ((names.contains(part.name) || names.contains(part.other_name)) && !names.contains(part.unless))
            result.push_back(&part.instructions);
    return result;
}

std::string plain_isa(std::string_view isa) {
    const Names names = parse(isa);
    std::string text = "rv32i";
    for (const std::string_view name : extension_names)
        if (names.contains(name)) (text += name.size() == 1 ? "" : "_") += name;
    return text;
}

uint32_t letters_of(std::string_view isa) {
    uint32_t letters = 0;
    for (const std::string_view name : parse(isa))
        if (name.size() == 1) letters |= 1U << (name[0] - 'a');
    return letters;
}

} // namespace pzsim::rv32
