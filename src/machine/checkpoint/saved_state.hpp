// A checkpoint's named fields, and the file that holds them. docs/checkpoints.md gives the format, which is permanent.
#pragma once

#include <pzsim/error.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace pzsim {

struct SavedState {
    using Fields = std::map<std::string, std::string, std::less<>>;

    // Throws Error if the bytes are not a whole checkpoint that this release can read.
    static SavedState decode(std::string name, std::string_view bytes);
    std::string encode() const;

    // Those whose names start with the prefix, without it.
    std::map<std::string_view, std::string_view> fields_under(std::string_view prefix) const;
    Error damaged(std::string_view how) const;

    std::string name = "the checkpoint"; // in messages
    Fields fields{};
};

// That of zlib and PNG. `before` is the result for the bytes that came earlier.
uint32_t crc32_of(std::string_view bytes, uint32_t before = 0);

void append_number(std::string& bytes, uint64_t number, size_t size);
// Of up to eight bytes, lowest first.
uint64_t number_in(std::string_view bytes);

} // namespace pzsim
