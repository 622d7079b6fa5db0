// What a user is told when a guest faults or can never go on.
#include "support/catch.hpp"
#include "support/guest.hpp"

#include <pzsim/pzsim.hpp>

namespace pzsim::test {

TEST_CASE("a backtrace names each call, with lines if there is debug data") {
    const std::string flags = GENERATE("-g", "-g -O0", "-gdwarf-4", "-g0");
    const Guest guest{"crash.c", "// flags: --crt0=hosted " + flags + R"(
static inline __attribute__((always_inline)) int peek(volatile int* p) { return *p; }
__attribute__((noipa)) int leaf(int* p) { return peek(p) + 1; }
__attribute__((noipa)) int deep(int n) {
    volatile char room[5000];
    room[n] = 1;
    return room[1] + (n == 0 ? leaf((int*)16) : deep(n - 1)) * room[2];
}
int main(void) { return deep(1) + 1; })"};
    Machine machine{MachineConfig::open("zone")};
    machine.load(Firmware::open(guest.elf()));
    REQUIRE(machine.run().reason == StopReason::Fault);

    std::string stack;
    for (const CodePlace& place : machine.backtrace()) stack += place.function + ":" + std::to_string(place.line) + " ";
    CAPTURE(flags);
    CHECK_THAT(stack,
               contains(flags == "-g0" ? "leaf:0 deep:0 deep:0 main:0 " : "peek:2 leaf:3 deep:7 deep:7 main:9 "));
    CHECK(machine.backtrace()[0].file == (flags == "-g0" ? "" : guest.path("crash.c")));
}

} // namespace pzsim::test
