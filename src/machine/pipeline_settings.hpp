#pragma once

#include "machine/setting_reader.hpp"
#include "pipeline/pipeline.hpp"

namespace pzsim {

// The table [pipeline]. The defaults are the five-stage core of the preset `zone`.
PipelineConfig read_pipeline_settings(SettingReader& settings);

} // namespace pzsim
