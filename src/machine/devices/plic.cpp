#include "machine/devices/plic.hpp"

namespace pzsim {
namespace {

// In words. The priorities come first.
constexpr uint32_t pending = 0x1000 / 4;
constexpr uint32_t enables = 0x2000 / 4;
constexpr uint32_t threshold = 0x20'0000 / 4;
constexpr uint32_t claim = threshold + 1;

constexpr uint8_t highest_priority = 7;

} // namespace

void Plic::set_host_level(uint32_t source, bool is_high) {
    host_levels_[source] = is_high;
    levels_.try_emplace(source, [this, source](uint64_t) { return host_levels_[source]; });
}

bool Plic::passes(uint32_t source) const {
    return is_enabled(source) && !claimed_[source] && priorities_[source] > threshold_;
}

uint32_t Plic::most_urgent(uint64_t now) const {
    uint32_t best = 0;
    for (const auto& [source, level] : levels_)
        if (is_enabled(source) && !claimed_[source] && priorities_[source] > priorities_[best] && level(now))
            best = source;
    return best;
}

uint64_t Plic::read(uint32_t offset, unsigned bytes, uint64_t now) {
    const uint32_t word = offset / 4;
    uint32_t value = 0;
    if (word < source_count) value = priorities_[word];
    if (word - enables < enables_.size()) value = enables_[word - enables];
    if (word == threshold) value = threshold_;
    if (word == claim) claimed_[value = most_urgent(now)] = true;
    for (const auto& [source, level] : levels_)
        if (word == pending + source / 32 && !claimed_[source] && level(now)) value |= 1U << source % 32;
    return value >> offset % 4 * 8 & UINT64_MAX >> (64 - 8 * bytes);
}

void Plic::write(uint32_t offset, unsigned /*bytes*/, uint64_t value, uint64_t /*now*/) {
    const uint32_t word = offset / 4;
    if (offset % 4 != 0) return;
    if (word > 0 && word < source_count) priorities_[word] = value & highest_priority;
    if (word - enables < enables_.size()) enables_[word - enables] = uint32_t(value);
    if (word == threshold) threshold_ = value & highest_priority;
    if (word == claim && value < source_count) claimed_[value] = false;
}

uint32_t Plic::interrupt_lines(uint64_t now) const {
    return priorities_[most_urgent(now)] > threshold_ ? external_line : 0;
}

} // namespace pzsim
