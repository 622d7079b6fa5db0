// The timing settings of a machine. docs/machines.md explains each; stages count from 0, the first of fetch.
#pragma once

#include <pzsim/extension.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pzsim {

constexpr unsigned max_stages = 8;
constexpr unsigned max_back_stages = 4; // after the execute stage
constexpr unsigned max_write_buffer = 4;
constexpr unsigned max_cache_lines = 1 << 16;
constexpr unsigned max_cache_ways = 16;
constexpr unsigned max_predictor_entries = 1 << 14;
constexpr uint8_t no_stage = UINT8_MAX;

// What of its second operand makes an instruction take longer, at a cycle each.
enum class OperandCycles : uint8_t { None, LeadingZeros, LeadingSigns, SignificantBits, SignificantBytes };

enum class StopFetch : uint8_t { Never, InDecode, InExecute };

struct ClassTiming {
    uint8_t cycles = 1;
    uint8_t busy_stage = 0;
    uint8_t result_stage = 0;
    uint8_t operand_delay = 0;
    OperandCycles operand_cycles = OperandCycles::None;
    uint8_t zero_cycles = 0;  // 0 if a zero operand is nothing special
    uint8_t taken_cycles = 0; // 0 if a taken branch is nothing special
    bool ends_early = false;
    uint8_t redirect_stage = 0;
    uint8_t redirect_delay = 0;
    bool redirects_early = false;
    bool refetches = false;
    uint8_t pause = 0;
    bool drains = false;
    bool holds_decode = false;
    StopFetch stop_fetch = StopFetch::Never;
    bool clears_icache = false;
    bool has_implicit_operands = true;
};

// The classes of pz_timing, and one for what is no instruction.
constexpr size_t illegal_class = PZ_TIMING_SYSTEM + 1;

// Instructions that are picked by their assembly text and their bits.
struct TimingGroup {
    std::vector<std::string> match, unless;
    uint32_t mask, bits;
    uint32_t also_reads, also_writes; // a bit for each general register
    size_t like;
    ClassTiming timing;
};

struct UnitConfig {
    const pz_extension* extension;
    std::string_view name;
    unsigned latency;
    unsigned count;
    bool overlap;
    unsigned interval;
};

struct CacheConfig {
    enum class Replacement { Lru, Fifo, Random };
    unsigned sets, ways, line_bytes;
    Replacement replacement;
    uint32_t seed;
    bool writes_back = false;
};

struct PredictorConfig {
    enum class Kind { None, Static, Counters };
    Kind kind;
    unsigned stage;
    unsigned counters;
    unsigned targets;
};

struct MemoryTiming {
    enum class Route : uint8_t { Bus, Cached, Coupled };
    uint32_t first, last; // addresses
    unsigned wait_states;
    Route route;
};

struct BusConfig {
    unsigned setup_cycles;
    unsigned response_cycles;

    unsigned transfer_cycles(unsigned words, unsigned wait_states) const {
        return setup_cycles + words * (1 + wait_states);
    }
};

struct DataPortConfig {
    enum class Misaligned { Free, Split, Trap };
    Misaligned misaligned;
    unsigned request_stage, response_stage;
    unsigned write_buffer;
    bool replays_misses;
    bool replays_overlaps;
};

struct FetchQueueConfig {
    unsigned words; // 0 if there is no queue
    bool has_holding_register;
    bool has_stale_interlock;
};

struct PipelineConfig {
    unsigned stages;
    unsigned decode_stage, execute_stage, retire_stage;
    unsigned boot_cycles;
    bool orders_writes;
    unsigned shared_port_registers; // the general registers, if a product is written through the ALU's port; or 0
    std::array<ClassTiming, illegal_class + 1> classes;
    std::vector<TimingGroup> groups;
    unsigned trap_stage, trap_delay;

    FetchQueueConfig fetch_queue;
    std::optional<CacheConfig> icache, dcache;
    PredictorConfig predictor;
    DataPortConfig data_port;
    BusConfig bus;
    std::vector<MemoryTiming> memories;

    std::vector<UnitConfig> units;
    std::map<const pz_extension*, unsigned> port_bytes;

    // 1 where operands are read in a stage of their own, else 0.
    unsigned decode_lead() const { return execute_stage - decode_stage; }
    bool has_fetch_queue() const { return !icache && fetch_queue.words > 0; }
    bool has_predictor() const { return predictor.kind != PredictorConfig::Kind::None || predictor.targets > 0; }
    bool has_data_bus() const { return dcache || data_port.write_buffer > 0; }
};

} // namespace pzsim
