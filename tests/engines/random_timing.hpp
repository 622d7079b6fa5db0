#pragma once

#include "engines/random_code.hpp"

namespace pzsim::test {

// Settings for any stages, latencies, fetch unit, predictor, caches and wait states, on top of a zone preset.
std::vector<std::string> random_timing(Dice& dice);

} // namespace pzsim::test
