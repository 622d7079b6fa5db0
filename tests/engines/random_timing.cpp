#include "engines/random_timing.hpp"

#include <fmt/core.h>

namespace pzsim::test {
namespace {

class Chooser {
public:
    explicit Chooser(Dice& dice) : dice_(dice) {}

    std::vector<std::string> choose() {
        const bool has_icache = flag("icache.enabled");
        last_ = number("pipeline.stages", 2, 8) - 1;
        execute_ = number("pipeline.execute_stage", std::max(last_, 5U) - 4, last_);
        const unsigned decode = number("pipeline.decode_stage", std::max(execute_ - 1, has_icache ? 1U : 0U), execute_);
        flag("pipeline.order_writes");
        flag("pipeline.shared_write_port");
        classes();
        caches();

        one_of("predictor.kind", {"none", "static", "counters"});
        number("predictor.stage", 0, decode);
        one_of("predictor.counters", {"1", "4", "256"});
        one_of("predictor.targets", {"0", "0", "2", "64"});
        one_of("fetch.queue_words", {"0", "2", "3"});
        flag("fetch.holding_register");
        flag("fetch.stale_interlock");

        one_of("data_port.misaligned", {"free", "split", "split", "trap"});
        number("data_port.response_stage", number("data_port.request_stage", execute_, last_), last_);
        one_of("data_port.write_buffer", {"0", "0", "1", "4"});
        for (const std::string memory : {"ram", "memory.low", "memory.sram"}) {
            one_of(memory + ".wait_states", {"0", "0", "1", "3"});
            one_of(memory + ".data_cached", {"true", "true", "false"});
        }
        flag("zone.multiplier.overlap");
        return std::move(settings_);
    }

private:
    unsigned number(const std::string& key, unsigned least, unsigned most) {
        const unsigned value = least + dice_.below(most - least + 1);
        settings_.push_back(fmt::format("{}={}", key, value));
        return value;
    }
    bool flag(const std::string& key) {
        const bool value = dice_.one_in(2);
        settings_.push_back(fmt::format("{}={}", key, value));
        return value;
    }
    void one_of(const std::string& key, const std::vector<const char*>& values) {
        settings_.push_back(fmt::format("{}={}", key, dice_.pick(values)));
    }

    void classes() {
        for (const std::string name : {"alu", "load", "store", "multiply", "multiply_high", "divide", "branch", "jump",
                                       "indirect_jump", "system"}) {
            one_of("timing." + name + ".cycles", {"1", "1", "1", "3"});
            number("timing." + name + ".result_stage", execute_, last_);
            one_of("timing." + name + ".operand_delay", {"0", "0", "0", "1"});
        }
        for (const std::string name : {"timing.multiply", "timing.divide"}) {
            number(name + ".busy_stage", execute_, last_);
            one_of(name + ".zero_cycles", {"0", "2"});
            one_of(name + ".operand_cycles", {"none", "leading_signs", "significant_bits", "significant_bytes"});
        }
        for (const std::string name : {"timing.branch", "timing.jump", "timing.indirect_jump", "timing.system"}) {
            number(name + ".redirect_stage", 0, last_);
            one_of(name + ".redirect_delay", {"0", "0", "2"});
            if (name != "timing.branch") flag(name + ".redirect_early");
        }
        flag("timing.branch.ends_early");
        one_of("timing.branch.taken_cycles", {"0", "2"});
        number("timing.trap.redirect_stage", execute_, last_);
        number("timing.system.pause", 0, 2);
        for (const std::string name : {"refetch", "drain", "hold_decode", "clear_icache"})
            flag("timing.system." + name);
        one_of("timing.system.stop_fetch", {"never", "decode", "execute"});
        one_of("timing.illegal.stop_fetch", {"never", "decode", "execute"});
    }

    void caches() {
        for (const std::string cache : {"icache", "dcache"}) {
            one_of(cache + ".size", {"128", "256", "4096"});
            one_of(cache + ".ways", {"1", "1", "2", "4"});
            one_of(cache + ".line", {"4", "16", "32"});
            one_of(cache + ".replacement", {"lru", "fifo", "random"});
        }
        flag("dcache.enabled");
        flag("dcache.replay_overlaps");
        one_of("dcache.write", {"through", "back"});
        one_of("dcache.on_miss", {"stall", "replay"});
        number("bus.setup_cycles", 0, 2);
        number("bus.response_cycles", 0, 1);
    }

    Dice& dice_;
    unsigned last_ = 0, execute_ = 0; // stages
    std::vector<std::string> settings_;
};

} // namespace

std::vector<std::string> random_timing(Dice& dice) {
    return Chooser{dice}.choose();
}

} // namespace pzsim::test
