// The tags of a set-associative cache. It holds no data: memory is always up to date.
#pragma once

#include "pipeline/run_time_data.hpp"

namespace pzsim {

class Cache {
public:
    Cache(const CacheConfig& config, Table table, RunTimeData& data) : config_(config), table_(table), data_(data) {}

    // A hit becomes the most recently used line of its set, and dirty if `dirties`.
    bool hits(Word address, bool dirties) const;
    // Returns whether the line that it replaces is dirty.
    bool fill(Word address, bool dirties) const;
    void clear() const;

private:
    Word set_of(Word address) const;
    Word entry_for(Word address, bool is_dirty) const;
    Word random_way() const;

    const CacheConfig& config_;
    Table table_;
    RunTimeData& data_;
};

} // namespace pzsim
