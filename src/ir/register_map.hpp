// Where the registers of a core and its extensions live in the state block.
#pragma once

#include <pzsim/core.hpp>

#include <compare>
#include <string>
#include <vector>

namespace pzsim::ir {

// The state block ends with a bank of registers, after two more in which an analysis may shadow them. The general
// registers lie at the very end, where the JIT reaches them with one-byte offsets.
constexpr uint32_t register_bank_bytes = 4096 + 704; // so that shadows fall in other host cache sets
constexpr uint32_t state_bytes = 3 * register_bank_bytes;

class RegisterSet {
public:
    static constexpr unsigned capacity = 128;

    void insert(unsigned number) { words_[number / 64] |= uint64_t{1} << number % 64; }
    bool contains(unsigned number) const { return (words_[number / 64] >> number % 64 & 1) != 0; }
    size_t hash() const { return words_[0] * 31 + words_[1]; }
    bool meets(const RegisterSet& other) const {
        return ((words_[0] & other.words_[0]) | (words_[1] & other.words_[1])) != 0;
    }
    void erase(const RegisterSet& other) { words_ = {words_[0] & ~other.words_[0], words_[1] & ~other.words_[1]}; }
    bool has_any_below(unsigned end) const { return (words_[0] & ((uint64_t{1} << end) - 1)) != 0; }
    bool empty() const { return (words_[0] | words_[1]) == 0; }
    bool operator==(const RegisterSet&) const = default;

private:
    std::array<uint64_t, 2> words_{};
};

struct RegisterInfo {
    std::string name;
    uint32_t bits;
    uint32_t offset;

    // Registers are read and written in parts of this width.
    uint8_t part_bits() const { return bits <= 32 ? 32 : 64; }
    unsigned parts() const { return (bits + 63) / 64; }
};

class RegisterMap {
public:
    // A run of registers. Their numbers index registers() and RegisterSet.
    struct File {
        std::string_view name;
        unsigned first;
        unsigned count;
    };
    // What an extension's file numbers stand for.
    using Scope = std::vector<File>;

    explicit RegisterMap(const Core& core);

    Scope add(const pz_extension& extension);
    const std::vector<RegisterInfo>& registers() const { return registers_; }
    const RegisterInfo& operator[](unsigned number) const { return registers_[number]; }

private:
    void allocate(std::string name, uint32_t bits);

    std::vector<RegisterInfo> registers_;
    std::vector<File> files_;
    uint32_t lowest_offset_ = state_bytes;
};

} // namespace pzsim::ir
