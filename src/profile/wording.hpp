// The words and numbers that a profile's text and its page share, as plain text.
#pragma once

#include "support/grid.hpp"

#include <pzsim/profile.hpp>

namespace pzsim::profile {

// Such as "12.5%".
std::string percent(uint64_t part, uint64_t whole);
// The stalls that are not 0, the largest first.
std::vector<std::pair<std::string, uint64_t>> ranked_stalls(const Counters& counters);
// Such as "load_use 12.5%, branch 3.0%", with the shares of the counters' own cycles.
std::string main_stalls(const Counters& counters, size_t most);
// Such as "aes.c:12", or "".
std::string short_place(const std::string& file, uint32_t line);
// Such as "crc32 (crc.c:12)".
std::string place_of(const Profile& profile, const Profile::Instruction& instruction);

// What a stall cause means, in a few words.
std::string_view explanation(std::string_view cause);
std::string headline(const Profile& profile);
std::string describe_loop(const Profile& profile);
// What the profile lacks, and why.
std::vector<std::string> caveats(const Profile& profile);

// The machine's misses of caches and predictor, by their names among the events.
std::vector<std::string> miss_events(const Profile& profile);
uint64_t count_of(const std::map<std::string, uint64_t>& counts, const std::string& name);

Grid causes_grid(const Profile& profile);
Grid units_grid(const Profile& profile);
// It has no rows if the machine has neither caches nor a predictor.
Grid caches_grid(const Profile& profile);

} // namespace pzsim::profile
