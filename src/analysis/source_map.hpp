// What a program's symbols and DWARF data say about an address of code. Making one loads libdw, so wait until it is
// needed. It belongs to one thread.
#pragma once

#include "machine/elf_image.hpp"

namespace pzsim {

// How to find a function's caller.
struct FrameRule {
    // The caller's stack pointer is this general register plus `offset`.
    unsigned base;
    uint32_t offset;
    // Where general registers are saved, from the caller's stack pointer.
    std::map<unsigned, uint32_t> saved{};

    bool operator==(const FrameRule&) const = default;
};

class SourceMap {
public:
    explicit SourceMap(const ElfImage& image);
    ~SourceMap();

    const ElfImage& image() const { return image_; }
    // Never empty. Inlined code gives several places: its own, then each call that it was inlined at.
    std::vector<CodePlace> places(Address pc) const;
    std::optional<FrameRule> frame_rule(Address pc) const;

private:
    class Debug;

    const ElfImage& image_;
    std::unique_ptr<Debug> debug_; // null without libdw or debug data
};

} // namespace pzsim
