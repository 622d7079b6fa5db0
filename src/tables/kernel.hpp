// What the host knows of a kernel: its inputs, its variants, and the answer that it must give.
#pragma once

#include "tables/values.hpp"

#include <functional>

namespace pzsim::tables {

// Where a zone variant finds an input. Its outputs are all in the scratchpad.
enum class Storage { Public, SecretInScratchpad, SecretInRam };

struct Operand {
    std::string name;
    Bytes bytes;
    Storage storage = Storage::Public;
    bool holds_words = false; // of 32 bits, as stored() gives them; a big-endian guest has each reversed
};

// Names and hex, in the order to print.
using Outputs = std::vector<std::pair<std::string, std::string>>;

// One run of a kernel, in the form of <pzsim/kernel.h>.
struct Task {
    std::vector<Operand> inputs;
    std::vector<Operand> expected;
    std::function<Outputs(const std::vector<Operand>&)> present;
};

enum class Protection {
    None,        // the bare core
    Isolated,    // in the zone, but secrets decide branches
    ConstantTime // in the zone
};

struct Variant {
    std::string name;
    std::string function; // in the kernel's image
    Protection protection;
    // Extensions or devices by their names in a machine file, or parts of core.isa.
    std::vector<std::string> needs{};
    std::string image{};   // if it is not the kernel's
    std::string prefers{}; // a machine with this extension runs FUNCTION_EXTENSION instead
};

struct Kernel {
    std::string name;
    std::string image;
    std::vector<std::string> inputs;
    std::string outputs;
    std::string checked_by;
    std::vector<Variant> variants;
    // Checks the inputs and works out the answer.
    std::function<Task(const Inputs&, bool decrypt)> prepare;
    // KEY=VALUE arguments for a table's cell. `shape` is a size or a curve's name.
    std::function<std::vector<std::string>(const std::string& shape, Random&)> random_inputs;
    bool can_decrypt = false;
    // The default variant is the first of these that a machine can run. Without them it is the last such variant.
    std::vector<std::string> defaults{};

    const Variant& variant(std::string_view typed) const;
    std::vector<const Variant*> default_variants() const;
    Task task(const std::vector<std::string>& assignments, bool decrypt = false) const;
};

const std::vector<Kernel>& all_kernels();
const Kernel& find_kernel(std::string_view typed);

Kernel modexp_kernel();
Kernel ecmul_kernel();
Kernel tate_kernel();
Kernel x25519_kernel();
std::vector<Kernel> symmetric_kernels();
std::vector<Kernel> field_kernels();
std::vector<Kernel> b233_kernels();

Variant tuned_variant(const std::string& kernel);

// Shows the one output, an element of an extension of Fp, as c0, c1 and so on.
Outputs present_coefficients(const std::vector<Operand>& outputs, const Number& p);

} // namespace pzsim::tables
