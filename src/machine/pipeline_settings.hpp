#pragma once

#include "machine/setting_reader.hpp"
#include "pipeline/config.hpp"

#include <pzsim/core.hpp>

namespace pzsim {

// In the order of pz_timing.
constexpr std::array<std::string_view, illegal_class + 1> class_names{
    "alu",   "shift",  "multiply", "multiply_high", "divide", "load",
    "store", "branch", "jump",     "indirect_jump", "system", "illegal"};

// The tables [pipeline], [timing.*], [fetch], [predictor], [icache], [dcache], [data_port] and [bus]. The defaults are
// the five-stage core of the preset `zone`. `memories` are those that have settings of their own.
PipelineConfig read_pipeline_settings(SettingReader& settings, const Core& core, std::vector<MemoryTiming> memories);

// KEY.wait_states and KEY.data_cached.
MemoryTiming read_memory_timing(SettingReader& settings, const std::string& key, uint32_t first, uint32_t last);

} // namespace pzsim
