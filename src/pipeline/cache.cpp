// An entry is the address of a line's last byte, less `dirty_bit` if it is dirty; an empty one is 0.
// The ways of a set are ordered from the newest to the oldest, except under random replacement.
#include "pipeline/cache.hpp"

#include <bit>

namespace pzsim {
namespace {

constexpr uint32_t dirty_bit = 2;
using Replacement = CacheConfig::Replacement;

} // namespace

Word Cache::set_of(Word address) const {
    return (address >> std::countr_zero(config_.line_bytes) & (config_.sets - 1)) << std::countr_zero(config_.ways);
}

Word Cache::entry_for(Word address, bool is_dirty) const {
    const Word clean = address | (config_.line_bytes - 1);
    return is_dirty ? clean ^ dirty_bit : clean;
}

bool Cache::hits(Word address, bool dirties) const {
    const Word set = set_of(address);
    const Question hit = table_ == Table::DataCache ? Question::DataHit : Question::InstructionHit;
    const Word wanted = entry_for(address, false);
    const auto matches = [&](Word entry) { return equal(config_.writes_back ? entry | dirty_bit : entry, wanted); };

    std::array<Word, max_cache_ways> entries;
    entries[0] = data_.read(table_, set);
    if (decide(matches(entries[0]), config_.ways == 1 ? hit : Question::NewestWay)) {
        if (dirties) data_.write(table_, set, entry_for(address, true));
        return true;
    }
    if (config_.ways == 1) return false;

    Word found = data_.constant(0);
    for (unsigned way = 1; way < config_.ways; ++way) {
        entries[way] = data_.read(table_, set + way);
        found = select(matches(entries[way]), entries[way], found);
    }
    if (!decide(differ(found, 0), hit)) return false;

    const Word updated = dirties ? entry_for(address, true) : found;
    if (config_.replacement == Replacement::Lru) {
        Word moves = data_.constant(0);
        for (unsigned way = config_.ways - 1; way > 0; --way) {
            moves = moves | matches(entries[way]);
            data_.write(table_, set + way, select(moves, entries[way - 1], entries[way]));
        }
        data_.write(table_, set, updated);
    } else if (dirties) {
        for (unsigned way = 1; way < config_.ways; ++way)
            data_.write(table_, set + way, select(matches(entries[way]), updated, entries[way]));
    }
    return true;
}

// A linear congruential generator, whose state follows the tags.
Word Cache::random_way() const {
    const Word place = data_.constant(max_cache_lines);
    const Word next = combine(ir::Opcode::Multiply, data_.read(table_, place) + config_.seed, 1664525) + 1013904223;
    data_.write(table_, place, next - config_.seed);
    return next >> 28 & (config_.ways - 1);
}

[[gnu::noinline]] bool Cache::fill(Word address, bool dirties) const {
    const Word set = set_of(address);
    const bool is_random = config_.replacement == Replacement::Random && config_.ways > 1;
    const Word oldest = is_random ? set + random_way() : set + (config_.ways - 1);
    const bool evicts_dirty =
        config_.writes_back && decide(equal(data_.read(table_, oldest) & 3, 1), Question::DirtyVictim);
    for (unsigned way = config_.ways - 1; way > 0 && !is_random; --way)
        data_.write(table_, set + way, data_.read(table_, set + (way - 1)));
    data_.write(table_, is_random ? oldest : set, entry_for(address, dirties));
    return evicts_dirty;
}

[[gnu::noinline]] void Cache::clear() const {
    for (unsigned line = 0; line < config_.sets * config_.ways; ++line)
        data_.write(table_, data_.constant(line), data_.constant(0));
}

} // namespace pzsim
