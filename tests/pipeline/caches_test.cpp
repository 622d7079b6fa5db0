// Caches, the write buffer and predictors. The expected cycles are those of docs/machines.md.
#include "pipeline/snippet.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

#include <deque>
#include <random>

namespace pzsim::test {
namespace {

struct Access {
    uint32_t offset;
    bool is_store;
};

// A write-back cache of 16 lines of 16 bytes, as a textbook has it.
struct TextbookCache {
    struct Line {
        uint32_t number;
        bool is_dirty;
    };

    void access(Access access) {
        std::deque<Line>& set = sets[access.offset / 16 % (16 / ways)];
        const auto line = std::ranges::find(set, access.offset / 16, &Line::number);
        if (line != set.end()) {
            ++hits;
            line->is_dirty |= access.is_store;
            if (is_lru) std::rotate(line, line + 1, set.end());
            return;
        }
        ++misses;
        set.push_back({access.offset / 16, access.is_store});
        if (set.size() <= ways) return;
        write_backs += set.front().is_dirty ? 1 : 0;
        set.pop_front();
    }

    unsigned ways;
    bool is_lru;
    std::map<uint32_t, std::deque<Line>> sets{};
    uint64_t hits = 0, misses = 0, write_backs = 0;
};

const Settings small_dcache{"dcache.enabled=true", "dcache.size=256", "dcache.line=16"};

} // namespace

TEST_CASE("the data cache hits, misses and writes back as a textbook's does") {
    const unsigned ways = GENERATE(1U, 2U, 4U, 16U);
    const bool is_lru = GENERATE(true, false);
    std::minstd_rand random{ways};
    std::vector<Access> accesses(120);
    std::string body;
    for (Access& access : accesses) {
        const auto span = random() % 2 == 0 ? 40U : 160U;
        access = {uint32_t(4 * (random() % span)), random() % 3 == 0};
        body += fmt::format("{} t0, {}(s0)\n", access.is_store ? "sw" : "lw", access.offset);
    }
    TextbookCache expected{ways, is_lru};
    for (int round = 0; round < rounds; ++round)
        for (const Access& access : accesses) expected.access(access);

    const Counters counters =
        run_loop(body, small_dcache + Settings{fmt::format("dcache.ways={}", ways), "dcache.write=back",
                                               "memory.flash.data_cached=false",
                                               is_lru ? "dcache.replacement=lru" : "dcache.replacement=fifo"});
    CHECK(counters.events.at("dcache_hits") == expected.hits);
    CHECK(counters.events.at("dcache_misses") == expected.misses);
    // A line takes 1 + 4 cycles on the bus, and the answer one more.
    CHECK(counters.stalls.at("dcache_miss") == 6 * expected.misses + 5 * expected.write_backs);
}

TEST_CASE("random replacement follows its seed, and does not thrash on a loop as LRU does") {
    const auto misses = [](const Settings& replacement) {
        return run_loop("lw t0, 0(s0); lw t0, 128(s0); lw t0, 256(s0)",
                        small_dcache + Settings{"dcache.ways=2"} + replacement)
            .events.at("dcache_misses");
    };
    CHECK(misses({"dcache.replacement=lru"}) == 3 * rounds);
    // Each miss leaves out one of the two other lines, so on average the next miss is 1.5 accesses away.
    const uint64_t at_random = misses({"dcache.replacement=random"});
    CHECK(std::abs(double(at_random) - 3 * rounds / 1.5) < 30);
    CHECK(misses({"dcache.replacement=random"}) == at_random);
    CHECK(misses({"dcache.replacement=random", "dcache.seed=2"}) != at_random);
}

TEST_CASE("a write-through cache sends every store to the bus, where a buffer hides a few") {
    CHECK(run_loop("sw t0, 0(s0)", small_dcache).events ==
          std::map<std::string, uint64_t>{{"dcache_hits", 0}, {"dcache_misses", 0}});
    const std::string two_stores = "sw t0, 0(s0); sw t0, 4(s0); .rept 12; nop; .endr";
    const Settings slow = small_dcache + Settings{"memory.sram.wait_states=2", "fetch.queue_words=0"};
    CHECK(stalls_of(two_stores, slow) == Counts{{"wait_state", 2 * (1 + 3 + 1)}});
    CHECK(stalls_of(two_stores, slow + Settings{"data_port.write_buffer=1"}) == Counts{{"write_buffer", 1 + 3}});
    CHECK(stalls_of(two_stores, slow + Settings{"data_port.write_buffer=2"}) == no_stalls);
}

TEST_CASE("code that fits the instruction cache misses once, and code that competes for a set misses each time") {
    const Settings icache{"icache.enabled=true", "icache.size=256", "icache.line=16"};
    const std::string far_apart = "j 1f; .balign 256; .skip 128; 1: j 2f; .skip 252; 2: j 3f; .skip 28; 3:";
    const Counts jumps{{"jump", 3}};
    CHECK(run_loop("", icache).stalls.at("load_use") == 0);
    CHECK(stalls_of(far_apart, icache + Settings{"icache.ways=4"}) == jumps);
    // A line takes 1 + 4 cycles on the bus and its answer 1, and the instruction goes through fetch and decode again.
    CHECK(stalls_of(far_apart, icache) == Counts{{"jump", 3}, {"icache_miss", 2 * (6 + 3)}});
}

TEST_CASE("fetch goes on when a store mends the illegal instruction that has stopped it") {
    const std::string body = "la t0, 1f; li t1, 0x13; sw t1, 0(t0); 1: .word 0; sw zero, 0(t0)";
    CHECK(run_loop(body, {}, "vexriscv").instructions == run_loop(body).instructions);
}

TEST_CASE("a static predictor expects backward branches to be taken") {
    const Settings predictor{"predictor.kind=static", fmt::format("icache.enabled={}", GENERATE(false, true))};
    CHECK(stalls_of("beqz zero, 1f; nop; 1:", predictor) == Counts{{"branch", 2}});
    CHECK(stalls_of("1: nop; bnez zero, 1b", predictor) == Counts{{"branch", 2}});
    CHECK(stalls_of("li t0, 4; 1: addi t0, t0, -1; bnez t0, 1b", predictor) == Counts{{"branch", 3 * 1 + 2}});
    const auto events = run_loop("", predictor).events;
    CHECK(events.at("predictions") == rounds);
    CHECK(events.at("mispredictions") == 1);
}

TEST_CASE("two-bit counters learn a branch in two steps, and forgive one exception") {
    const Settings predictor{"predictor.kind=counters", fmt::format("icache.enabled={}", GENERATE(false, true))};
    CHECK(run_loop("", predictor).events.at("mispredictions") == 2 + 1);
    CHECK(stalls_of("beqz zero, 1f; nop; 1:", predictor) == Counts{{"branch", 1}});
    CHECK(stalls_of("li t0, 4; 1: addi t0, t0, -1; bnez t0, 1b", predictor) == Counts{{"branch", 3 * 1 + 2}});
}

TEST_CASE("a target buffer makes the jumps that it knows free") {
    const Settings predictor{"predictor.kind=counters", "predictor.targets=64"};
    const Settings cached = predictor + Settings{"icache.enabled=true"};
    for (const Settings& settings : {predictor, cached}) {
        CHECK(stalls_of("beqz zero, 1f; nop; 1: j 2f; nop; 2:", settings) == no_stalls);
        const std::string alternating =
            "la t0, 1f; andi t1, s11, 1; slli t1, t1, 2; add t0, t0, t1; jr t0; 1: nop; nop";
        CHECK(stalls_of(alternating, settings) == Counts{{"jump", 2}});
    }
    CHECK(stalls_of("la t0, 1f; jr t0; nop; 1:", predictor) == no_stalls);
    CHECK(stalls_of("la t0, 1f; jr t0; nop; 1:", cached) == Counts{{"jump", 1}});
    CHECK(stalls_of("j 1f; nop; 1: j 2f; nop; 2:", {"predictor.targets=2"}) == Counts{{"jump", 2}});
}

} // namespace pzsim::test
