// A carry-less multiply for the protected zone, with a functional unit of its own.
#include <pzsim/plugin.h>
#include <pzsim/zone_state.hpp>

using namespace pzsim;
using namespace pzsim::zone;

namespace {

// Ordinary products of every fifth bit: their carries end in the gaps, and are masked away.
U128 carryless(const Builder& b, U64 x, U64 y) {
    const auto lane = [](unsigned n) { return uint64_t{0x1084'2108'4210'8421} << n % 5; };
    U128 sum{b.u64(0), b.u64(0)};
    for (unsigned i = 0; i < 5; ++i)
        for (unsigned j = 0; j < 5; ++j)
            sum = sum ^ (multiply_wide(x & lane(i), y & lane(j)) & U128{b.u64(lane(i + j)), b.u64(lane(i + j + 1))});
    return sum;
}

// clang-format off
constexpr auto instructions = records({
    {"cr_clmul", "crypto_hi:crypto_lo = ca * cb, without carries", format::cc_sources,
     {"0000000 00bbb 00aaa 000 00000 1111011", "1111 0111 0aaa 0bbb 0000 0000"}, PZ_TIMING_ALU,
     [](Builder& b, const Operands& op) {
         const U128 x = b.read128(op.a), y = b.read128(op.b);
         const U128 low = carryless(b, x.low, y.low), high = carryless(b, x.high, y.high);
         const U128 middle = carryless(b, x.low ^ x.high, y.low ^ y.high) ^ low ^ high;
         b.write(crypto_lo, U128{low.low, low.high ^ middle.low});
         b.write(crypto_hi, U128{high.low ^ middle.high, high.high});
     }, "carryless"},
});

constexpr pz_unit unit{.name = "carryless", .latency = 8, .count = 2, .overlap = true, .interval = 4};
constexpr pz_extension extension{PZ_EXTENSION_VERSION, "clmul", {"rv32", "xtensa"},
    instructions.data(), instructions.size(), files.data(), files.size(), &unit, 1, /* no memory */ nullptr};
constexpr pz_plugin plugin{PZ_EXTENSION_VERSION, &extension, nullptr, 0};
// clang-format on

} // namespace

const pz_plugin* pzsim_plugin(uint32_t /*host_version*/) {
    return &plugin;
}
