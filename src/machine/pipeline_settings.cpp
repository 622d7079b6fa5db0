#include "machine/pipeline_settings.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <sstream>

namespace pzsim {
namespace {

// With these, the longest transfer fits the 16 bits that a latch has for it.
constexpr unsigned max_wait_states = 250;
constexpr unsigned max_line_bytes = 128;

// The settings under one table.
class Section {
public:
    Section(SettingReader& settings, const std::string& name) : settings_(settings), prefix_(name + ".") {}

    std::string key(const std::string& name) const { return prefix_ + name; }
    unsigned number(const std::string& name, unsigned fallback, unsigned least, unsigned most) const {
        return unsigned(settings_.number(key(name), std::clamp(fallback, least, most), least, most));
    }
    void read(uint8_t& value, const std::string& name, unsigned least = 0, unsigned most = 200) const {
        value = uint8_t(number(name, value, least, most));
    }
    void read(bool& value, const std::string& name) const { value = flag(name, value); }
    bool flag(const std::string& name, bool fallback) const { return settings_.flag(key(name), fallback); }
    template <class Enum>
    Enum choice(const std::string& name, const std::vector<std::string_view>& options, Enum fallback = {}) const {
        return Enum(settings_.choice(key(name), options, size_t(fallback)));
    }
    unsigned power_of_two(const std::string& name, unsigned fallback, unsigned least, unsigned most) const {
        const unsigned value = number(name, fallback, least, most);
        if (value == 0 || std::has_single_bit(value)) return value;
        throw settings_.refusal(key(name), fmt::format("{} is {}; give a power of two, such as {} or {}", key(name),
                                                       value, std::bit_floor(value), std::bit_ceil(value)));
    }
    std::vector<std::string> patterns(const std::string& name, std::optional<std::string> fallback) const {
        std::istringstream list{settings_.text(key(name), std::move(fallback))};
        std::vector<std::string> result;
        for (std::string item; std::getline(list, item, ';');)
            if (!trimmed(item).empty()) result.push_back(lower_case(trimmed(item)));
        return result;
    }

private:
    SettingReader& settings_;
    std::string prefix_;
};

ClassTiming default_timing(const PipelineConfig& config, size_t timing_class) {
    const unsigned redirect_stage = timing_class == illegal_class    ? config.trap_stage
                                    : timing_class == PZ_TIMING_JUMP ? config.decode_stage
                                                                     : config.execute_stage;
    const bool is_late =
        timing_class == PZ_TIMING_LOAD || timing_class == PZ_TIMING_MULTIPLY || timing_class == PZ_TIMING_MULTIPLY_HIGH;
    return {.cycles = uint8_t(timing_class == PZ_TIMING_DIVIDE ? 34 : 1),
            .busy_stage = uint8_t(config.execute_stage),
            .result_stage = uint8_t(config.decode_stage + (is_late ? 2 : 1)),
            .redirect_stage = uint8_t(redirect_stage),
            .redirect_delay = uint8_t(timing_class == illegal_class ? config.trap_delay : 0)};
}

void read_system_timing(const Section& section, ClassTiming& timing) {
    section.read(timing.refetches, "refetch");
    section.read(timing.pause, "pause");
    section.read(timing.drains, "drain");
    section.read(timing.holds_decode, "hold_decode");
    section.read(timing.clears_icache, "clear_icache");
    section.read(timing.has_implicit_operands, "implicit_operands");
    timing.stop_fetch = section.choice<StopFetch>("stop_fetch", {"never", "decode", "execute"}, timing.stop_fetch);
    timing.refetches |= timing.stop_fetch != StopFetch::Never;
}

// Each class has only the settings that mean something for it.
ClassTiming read_timing(const Section& section, const PipelineConfig& config, size_t timing_class, ClassTiming timing) {
    const unsigned execute = config.execute_stage;
    const unsigned last = config.stages - 1;
    section.read(timing.cycles, "cycles", 1, UINT8_MAX);
    section.read(timing.result_stage, "result_stage", execute, last);
    section.read(timing.operand_delay, "operand_delay", 0, max_back_stages);
    if (timing_class >= PZ_TIMING_MULTIPLY && timing_class <= PZ_TIMING_DIVIDE) {
        section.read(timing.busy_stage, "busy_stage", execute, last);
        section.read(timing.zero_cycles, "zero_cycles");
        timing.operand_cycles = section.choice<OperandCycles>(
            "operand_cycles", {"none", "leading_zeros", "leading_signs", "significant_bits", "significant_bytes"},
            timing.operand_cycles);
    }
    if (timing_class >= PZ_TIMING_BRANCH) {
        section.read(timing.redirect_stage, "redirect_stage", 0, last);
        section.read(timing.redirect_delay, "redirect_delay");
    }
    if (timing_class == PZ_TIMING_BRANCH) {
        section.read(timing.taken_cycles, "taken_cycles");
        section.read(timing.ends_early, "ends_early");
    }
    if (timing_class >= PZ_TIMING_JUMP) section.read(timing.redirects_early, "redirect_early");
    if (timing_class >= PZ_TIMING_SYSTEM) read_system_timing(section, timing);
    return timing;
}

void read_classes(SettingReader& settings, PipelineConfig& config) {
    const Section trap{settings, "timing.trap"};
    config.trap_stage = trap.number("redirect_stage", config.execute_stage, config.execute_stage, config.stages - 1);
    config.trap_delay = trap.number("redirect_delay", 0, 0, 200);
    for (size_t n = 0; n < class_names.size(); ++n) {
        const Section section{settings, fmt::format("timing.{}", class_names[n])};
        config.classes[n] = read_timing(section, config, n, default_timing(config, n));
    }

    for (const std::string& name : settings.tables_under("group")) {
        const Section section{settings, "group." + name};
        const auto like = section.choice<size_t>("like", {class_names.begin(), class_names.end()});
        const unsigned mask = section.number("mask", 0, 0, UINT32_MAX);
        const unsigned bits = section.number("bits", 0, 0, UINT32_MAX);
        if ((bits & ~mask) != 0) {
            throw settings.refusal(section.key("bits"),
                                   fmt::format("{} has bits that {} leaves out; give a mask of at least 0x{:x}",
                                               section.key("bits"), section.key("mask"), mask | bits));
        }
        config.groups.push_back({section.patterns("match", std::nullopt), section.patterns("unless", ""), mask, bits,
                                 section.number("also_reads", 0, 0, UINT32_MAX),
                                 section.number("also_writes", 0, 0, UINT32_MAX), like,
                                 read_timing(section, config, like, config.classes[like])});
    }
}

// A cache's settings are read even while it is off, so that one setting switches it.
std::optional<CacheConfig> read_cache(SettingReader& settings, const std::string& name) {
    const Section section{settings, name};
    const unsigned size = section.power_of_two("size", 4096, 8, max_cache_lines * max_line_bytes);
    const unsigned ways = section.power_of_two("ways", 1, 1, max_cache_ways);
    const unsigned line = section.power_of_two("line", 32, 4, max_line_bytes);
    const unsigned least = std::max(ways, 2U) * line;
    if (size < least || size / line > max_cache_lines) {
        throw settings.refusal(
            settings.later_of(settings.later_of(section.key("ways"), section.key("line")), section.key("size")),
            fmt::format("{} can't have {} bytes in {} way{} of {}-byte lines; give {} from {} to {}", name, size, ways,
                        ways == 1 ? "" : "s", line, section.key("size"), least, max_cache_lines * line));
    }
    const CacheConfig cache{size / line / ways, ways, line,
                            section.choice<CacheConfig::Replacement>("replacement", {"lru", "fifo", "random"}),
                            section.number("seed", 1, 0, UINT32_MAX)};
    return section.flag("enabled", false) ? std::optional{cache} : std::nullopt;
}

void read_stages(SettingReader& settings, PipelineConfig& config) {
    const Section section{settings, "pipeline"};
    config.stages = section.number("stages", 5, 2, max_stages);
    const unsigned last = config.stages - 1;
    const unsigned execute = config.execute_stage =
        section.number("execute_stage", 2, std::max(last, max_back_stages + 1) - max_back_stages, last);
    // A tag is checked in the decode stage, after at least one of fetch.
    config.decode_stage =
        section.number("decode_stage", execute - 1, std::max(execute - 1, config.icache ? 1U : 0U), execute);
    config.retire_stage = section.number("retire_stage", last, execute, last);
    config.boot_cycles = section.number("boot_cycles", 0, 0, 50'000);
    config.orders_writes = section.flag("order_writes", false);
}

void read_front(SettingReader& settings, PipelineConfig& config) {
    const Section fetch{settings, "fetch"};
    const bool has_wait_states = std::ranges::any_of(config.memories, std::identity{}, &MemoryTiming::wait_states);
    config.fetch_queue = {fetch.number("queue_words", has_wait_states ? 3 : 0, 0, 8),
                          fetch.flag("holding_register", false), fetch.flag("stale_interlock", false)};
    if (config.fetch_queue.words == 1) {
        throw settings.refusal(fetch.key("queue_words"), "fetch.queue_words is 1, but an instruction may lie in two "
                                                         "words; give 2 or more, or 0 for no queue");
    }
    const Section predictor{settings, "predictor"};
    config.predictor = {predictor.choice<PredictorConfig::Kind>("kind", {"none", "static", "counters"}),
                        predictor.number("stage", config.decode_stage, 0, config.decode_stage),
                        predictor.power_of_two("counters", 256, 1, max_predictor_entries),
                        predictor.power_of_two("targets", 0, 0, max_predictor_entries)};
}

void read_data_side(SettingReader& settings, PipelineConfig& config) {
    const Section cache{settings, "dcache"};
    const bool writes_back = cache.choice<bool>("write", {"through", "back"});
    if (config.dcache) config.dcache->writes_back = writes_back;

    const Section port{settings, "data_port"};
    DataPortConfig& data = config.data_port;
    data.misaligned = port.choice<DataPortConfig::Misaligned>("misaligned", {"free", "split", "trap"});
    data.request_stage =
        port.number("request_stage", config.execute_stage + 1, config.execute_stage, config.stages - 1);
    data.response_stage = port.number("response_stage", data.request_stage, data.request_stage, config.stages - 1);
    data.write_buffer = port.number("write_buffer", 0, 0, max_write_buffer);
    data.replays_misses = cache.choice<bool>("on_miss", {"stall", "replay"});
    data.replays_overlaps = cache.flag("replay_overlaps", false) && config.dcache;

    const Section bus{settings, "bus"};
    config.bus = {bus.number("setup_cycles", 1, 0, max_wait_states),
                  bus.number("response_cycles", 1, 0, max_wait_states)};
}

} // namespace

MemoryTiming read_memory_timing(SettingReader& settings, const std::string& key, uint32_t first, uint32_t last) {
    const Section section{settings, key};
    return {first, last, section.number("wait_states", 0, 0, max_wait_states),
            section.flag("data_cached", true) ? MemoryTiming::Route::Cached : MemoryTiming::Route::Bus};
}

PipelineConfig read_pipeline_settings(SettingReader& settings, const Core& core, std::vector<MemoryTiming> memories) {
    PipelineConfig config{};
    config.memories = std::move(memories);
    config.icache = read_cache(settings, "icache");
    config.dcache = read_cache(settings, "dcache");
    read_stages(settings, config);
    read_classes(settings, config);
    read_front(settings, config);
    read_data_side(settings, config);
    if (settings.flag("pipeline.shared_write_port", false))
        config.shared_port_registers = unsigned(core.register_names.size());
    if (core.delay_slot_bytes > 0 && config.has_predictor()) {
        throw settings.refusal(config.predictor.targets > 0 ? "predictor.targets" : "predictor.kind",
                               fmt::format("the core {} has delay slots, and no predictor; set predictor.kind=none and "
                                           "predictor.targets=0",
                                           core.name));
    }
    return config;
}

} // namespace pzsim
