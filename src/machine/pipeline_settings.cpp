#include "machine/pipeline_settings.hpp"

namespace pzsim {

PipelineConfig read_pipeline_settings(SettingReader& settings) {
    const auto read = [&](const std::string& name, unsigned fallback, unsigned least, unsigned most) {
        return unsigned(settings.number("pipeline." + name, std::clamp(fallback, least, most), least, most));
    };
    PipelineConfig config{};
    config.stages = read("stages", 5, 3, max_stages);
    const unsigned last = config.stages - 1;
    const unsigned execute = config.execute_stage = read("execute_stage", 2, 1, last - 1);
    config.load_result_stage = read("load_result_stage", execute + 1, execute, last);
    config.multiply_result_stage = read("multiply_result_stage", execute + 1, execute, last);
    config.branch_stage = read("branch_stage", execute, 0, execute);
    config.jump_stage = read("jump_stage", execute - 1, 0, execute);
    config.indirect_jump_stage = read("indirect_jump_stage", execute, 0, execute);
    config.divide_cycles = read("divide_cycles", 34, 1, UINT8_MAX);
    return config;
}

} // namespace pzsim
