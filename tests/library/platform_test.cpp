// What a host does with a machine. Expected cycles come from the timing of `zone`, and records from RVFI's definition.
#include "machine/loaded.hpp"

#include <pzsim/pzsim.h>

#include <sys/mman.h>

#include <cstring>
#include <thread>

namespace pzsim::test {
namespace {

using Fields = std::vector<uint64_t>;

constexpr Address port = 0x4000'0000;

// The status is in a0.
Guest exiting(const std::string& code) {
    return Guest::assembly(code + "; li a7, 93; ecall");
}

// Once there is a handler, only HTIF and semihosting end a program. So this one is run to the label `handled`.
Guest trapping(const std::string& code, const std::string& handler) {
    return Guest::assembly("la t0, handler; csrw mtvec, t0\n" + code + "\n.balign 4; handler: " + handler +
                           "\nhandled: mret");
}

HostDevice device(std::function<void(BusAccess&)> access) {
    return {.name = "port", .base = port, .size = 16, .access = std::move(access)};
}

Address address_of(const Guest& guest, const char* symbol) {
    return Firmware::open(guest.elf()).symbol(symbol).address;
}

} // namespace

TEST_CASE("a device sees each access, and its wait states cost just so many cycles") {
    const Guest guest = exiting(R"(
        li s0, 0x40000000; li s1, 100; li s2, 0x1234
        1: sb s2, 5(s0); lh a0, 2(s0); addi s1, s1, -1; bnez s1, 1b)");
    const uint64_t slice = GENERATE(as<uint64_t>{}, no_limit, 1);
    for (const Engine engine : both_engines()) {
        std::array<uint64_t, 2> cycles{};
        for (const uint32_t wait_states : {0, 7}) {
            std::vector<BusAccess> seen;
            Machine machine = loaded(guest, engine);
            machine.map_device(device([&](BusAccess& access) {
                seen.push_back(access);
                access.value = 0xabcd'8001;
                access.wait_states = wait_states;
            }));
            while (machine.run(slice).reason == StopReason::CycleLimit) {
            }
            cycles[wait_states / 7] = machine.cycles();
            REQUIRE(seen.size() == 200);
            CHECK(Fields{seen[0].address, seen[0].offset, seen[0].size, seen[0].is_write, seen[0].value} ==
                  Fields{port + 5, 5, 1, 1, 0x34});
            CHECK(Fields{seen[1].offset, seen[1].size, seen[1].is_write} == Fields{2, 2, 0});
            CHECK(seen[1].cycle == seen[0].cycle + 1 + wait_states);
            CHECK(machine.read_register("a0") == 0xffff'8001);
            CHECK(machine.counters().stalls.at("wait_state") == 200 * wait_states);
        }
        CHECK(cycles[1] == cycles[0] + 1400);
    }
}

TEST_CASE("a device can fail an access, end the slice, or throw") {
    const Guest guest = trapping("li s0, 0x40000000; sw zero, 0(s0); after: lw a0, 4(s0)", "nop");
    const bool throws = GENERATE(false, true);
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        machine.map_device(device([&](BusAccess& access) {
            if (throws && access.is_write == 0) machine.run(1);
            access.ends_slice = access.is_write;
            access.is_error = 1 - access.is_write;
        }));
        CHECK(machine.run().reason == StopReason::SliceEnded);
        CHECK(machine.pc() == address_of(guest, "after"));
        if (throws) CHECK_THROWS_WITH(machine.run(), contains("can't be called from a callback"));
        CHECK(machine.run_to(address_of(guest, "handled")).reason == StopReason::Reached);
        CHECK(machine.read_register("mcause") == 5); // a load access fault
        CHECK(machine.read_register("mtval") == port + 4);
    }
}

TEST_CASE("a guest that waits is idle until the host interrupts it") {
    const std::string wait = GENERATE("1: wfi; j 1b", "1: j 1b");
    const Guest guest = trapping("li s0, 0x40000000; li t0, 0x800; csrw mie, t0; csrsi mstatus, 8; " + wait,
                                 "addi s1, s1, 1; sw zero, 0(s0)");
    for (const Engine engine : both_engines()) {
        Machine machine = loaded(guest, engine);
        machine.map_device(device([&](BusAccess&) { machine.set_interrupt(11, false); }));
        for (uint64_t count = 0; count < 3; ++count) {
            REQUIRE(machine.run().reason == StopReason::Idle);
            CHECK(machine.read_register("s1") == count);
            CHECK(machine.advance(1'000'000'000).cycles == 1'000'000'000);
            CHECK(machine.step().cycles == 1);
            machine.set_interrupt(11, true);
        }
        CHECK(machine.run_to(address_of(guest, "handler")).reason == StopReason::Reached);
        CHECK(machine.read_register("mcause") == 0x8000'000b);
        CHECK_THROWS_WITH(machine.set_interrupt(4, true), contains("give one of 3, 7, 11"));
    }
}

TEST_CASE("the host's timer can take the CLINT's place, and its sources reach the PLIC") {
    Machine machine =
        loaded(exiting("li t0, 0x80; csrw mie, t0; wfi; li t0, 0x02004000; lw a0, 0(t0)"), default_engine());
    const HostDevice timer{.name = "timer",
                           .base = 0x0200'4000,
                           .size = 8,
                           .access = [](BusAccess& access) { access.value = access.cycle / 10; },
                           .interrupt_lines = [](uint64_t cycle) { return cycle >= 5000 ? 0x80U : 0; },
                           .next_event = [](uint64_t cycle) { return cycle < 5000 ? 5000 : no_limit; }};
    CHECK_THROWS_WITH(machine.map_device(timer), contains("overlaps the device clint"));
    CHECK_THROWS_WITH(machine.unmap(0x0200'0000, 4), contains("a part of the device clint"));
    machine.unmap(0x0200'0000, 0x1'0000);
    machine.map_device(timer);
    CHECK(machine.run().status == 500);

    const Guest claiming = exiting(R"(
        li s0, 0x0c000000; li t0, 1; sw t0, 12(s0); li s0, 0x0c002000; li t0, 8; sw t0, 0(s0)
        li t0, 0x800; csrw mie, t0; wfi; li s0, 0x0c200004; lw a0, 0(s0))");
    machine = loaded(claiming, default_engine(), {}, {}, "virt");
    CHECK(machine.run().reason == StopReason::Idle);
    machine.set_plic_source(3, true);
    CHECK(machine.run().status == 3);
}

TEST_CASE("the host's memory holds code and data, at the cycles of the machine's own") {
    const Guest guest = exiting(R"(
        .option norvc
        li s0, 0x80001000; li s1, 2000
        1: lw a0, 0(s0)
        patch: addi a0, a0, 1; sw a0, 0(s0); addi s1, s1, -1; bnez s1, 1b)");
    const int sharing = GENERATE(MAP_SHARED, MAP_PRIVATE);
    constexpr size_t size = 1 << 16;
    for (const Engine engine : both_engines()) {
        auto* const bytes =
            static_cast<uint8_t*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0));
        Machine own = loaded(guest, engine);
        Machine machine{MachineConfig::open("zone"), engine};
        CHECK_THROWS_WITH(machine.map_memory(0x8000'0000, {bytes, size}), contains("overlaps RAM"));
        machine.unmap(0x8000'0000, 128 << 20);
        CHECK(machine.map_memory(0x8000'0000, {bytes, size}) == (sharing == MAP_SHARED));
        machine.load(Firmware::open(guest.elf()));
        machine.run_instructions(2 + 5 * 1000);
        CHECK(bytes[0x1000] + 256 * bytes[0x1001] == 1000);
        const Checkpoint half = machine.checkpoint();

        const Address patch = address_of(guest, "patch");
        bytes[patch % size + 2] = 0x35; // addi a0, a0, 3
        machine.memory_changed(patch, 4);
        CHECK(machine.run().status == 4000);
        machine.restore(half);
        CHECK(machine.run().status == own.run().status);
        CHECK(machine.counters() == own.counters());

        machine.restore(half);
        machine.unmap(0x8000'0000, size);
        CHECK(bytes[0x1001] == 3);
        munmap(bytes, size);
        CHECK(machine.run().reason == StopReason::Fault);
    }
}

TEST_CASE("a store to read-only memory goes to the device that fills the gaps") {
    std::array<uint8_t, 4> rom{42};
    unsigned accesses = 0;
    Machine machine = loaded(exiting("li s0, 0x40000000; sw s0, 0(s0); lbu a0, 0(s0)"), default_engine());
    machine.map_device(
        {.name = "bus", .size = 1ULL << 32, .access = [&](BusAccess&) { ++accesses; }, .fills_gaps = true});
    machine.map_memory(port, rom, GuestAccess::ReadOnly);
    CHECK(machine.run().status == 42);
    CHECK(accesses == 1);
}

TEST_CASE("a call leaves the guest as it was, and a reset starts it again") {
    const Guest guest{"guest.c", R"(// flags: -march=rv32im -Wl,-u,product
        int total;
        long long product(int a, int b) { return (long long)a * b; }
        __attribute__((noipa)) void add(int n) { total += n; }
        int main(void) { for (int n = 1; n <= 1000; ++n) add(n); return total % 251; })"};
    for (const char* preset : {"zone", "vexriscv", "ibex"}) {
        for (const Engine engine : both_engines()) {
            CAPTURE(preset);
            Machine plain = loaded(guest, engine, {}, {}, preset);
            Machine machine = loaded(guest, engine, {}, {}, preset);
            REQUIRE(machine.run_to(address_of(guest, "add")).reason == StopReason::Reached);
            for (int n = 0; n < 100; ++n) {
                machine.run(7);
                const CallResult call = machine.call("product", {uint32_t(-n), 1U << 30}, 1000);
                REQUIRE(call.stop.reason == StopReason::Returned);
                REQUIRE(int64_t(call.value) == -n * (1LL << 30));
            }
            CHECK_THROWS_WITH(machine.call("total"), contains("not code"));
            CHECK(machine.run().status == 500'500 % 251);
            CHECK(machine.call("product", {6, 7}).value == 42);
            CHECK(machine.run().reason == StopReason::Exit);
            CHECK(machine.call("main", {}, 10).stop.reason == StopReason::CycleLimit);

            machine.reset();
            CHECK(machine.run().status == plain.run().status);
            CHECK(machine.counters() == plain.counters());
        }
    }
}

TEST_CASE("the C API gives a record of each instruction") {
    const Guest guest = trapping(R"(
        li s0, 0x20000000; li a0, -2
        start: sh a0, 6(s0); lbu a1, 7(s0); c.add a1, a0; lw a2, 0(zero))",
                                 "nop");
    const std::unique_ptr<pzsim_machine, void (*)(pzsim_machine*)> owner{pzsim_new(), pzsim_free};
    pzsim_machine* machine = owner.get();
    CHECK(pzsim_run(machine, 1) == PZSIM_ERROR);
    CHECK(pzsim_open(machine, "zome", PZSIM_DEFAULT_ENGINE) == PZSIM_ERROR);
    CHECK_THAT(pzsim_error(machine), contains("did you mean 'zone'"));
    REQUIRE(pzsim_open(machine, "zone", PZSIM_DEFAULT_ENGINE) == 0);
    CHECK(pzsim_load(machine, nullptr) == PZSIM_ERROR);
    REQUIRE(pzsim_load(machine, guest.elf().c_str()) == 0);
    uint32_t start = 0;
    pzsim_symbol(machine, "start", &start);
    REQUIRE(pzsim_run_to(machine, start, PZSIM_NO_LIMIT) == PZSIM_REACHED);

    std::array<pzsim_record, 5> records{};
    for (pzsim_record& record : records) REQUIRE(pzsim_step_instruction(machine, &record) == PZSIM_INSTRUCTION_LIMIT);
    const auto& [store, load, sum, fault, handler] = records;
    CHECK(Fields{store.insn, store.pc_rdata, store.pc_wdata, store.mode} == Fields{0x00a41323, start, start + 4, 3});
    CHECK(Fields{store.rs1_addr, store.rs1_rdata, store.rs2_addr, store.rs2_rdata, store.rd_addr} ==
          Fields{8, 0x2000'0000, 10, 0xffff'fffe, 0});
    CHECK(Fields{store.mem_addr, store.mem_rmask, store.mem_wmask, store.mem_wdata[0]} ==
          Fields{0x2000'0006, 0, 3, 0xfffe});
    CHECK(Fields{load.mem_rmask, load.mem_rdata[0], load.rd_addr, load.rd_wdata} == Fields{1, 0xff, 11, 0xff});
    CHECK(Fields{sum.rs1_addr, sum.rs1_rdata, sum.rs2_addr, sum.rd_wdata} == Fields{11, 0xff, 10, 0xfd});
    CHECK(sum.cycle == load.cycle + 2); // it uses what was loaded
    CHECK(Fields{fault.trap, fault.rd_addr, fault.pc_wdata} == Fields{1, 0, handler.pc_rdata});
    CHECK(Fields{handler.intr, fault.intr, handler.order} == Fields{1, 0, 4});
}

TEST_CASE("a trace has a record of every instruction, and changes no count") {
    const Guest guest = exiting("li s1, 500; 1: addi s1, s1, -1; bnez s1, 1b");
    Machine plain = loaded(guest, default_engine());
    Machine traced = loaded(guest, default_engine());
    std::vector<InstructionRecord> records;
    traced.trace_instructions([&](const InstructionRecord& record) { records.push_back(record); });
    plain.run();
    traced.run();
    CHECK(traced.counters() == plain.counters());
    REQUIRE(records.size() == 1003);
    CHECK(Fields{records[1].rd_wdata, records[1].halt, records.back().halt} == Fields{499, 0, 1});
    CHECK(records.back().cycle == plain.cycles() - 1);
}

TEST_CASE("a device in C is saved, restored, reset and destroyed") {
    int count = 0;
    pzsim_device counter{};
    counter.struct_size = sizeof counter;
    counter.name = "counter";
    counter.base = port;
    counter.size = 4;
    counter.context = &count;
    counter.access = [](void* own, pzsim_access* access) { access->value = uint64_t(++*static_cast<int*>(own)); };
    counter.reset = [](void* own) { *static_cast<int*>(own) = 10; };
    counter.destroy = [](void* own) { *static_cast<int*>(own) = -1; };
    counter.save = [](void* own, const void** bytes) { return *bytes = own, sizeof(int); };
    counter.restore = [](void* own, const void* bytes, size_t size) { return std::memcpy(own, bytes, size), 0; };

    Machine machine = loaded(exiting("li s0, 0x40000000; lw a0, 0(s0); lw a0, 0(s0)"), default_engine());
    machine.map_device(counter);
    machine.run_instructions(2);
    const Checkpoint half = machine.checkpoint();
    CHECK(machine.run().status == 2);
    machine.reset();
    CHECK(machine.run().status == 12);
    machine.restore(half);
    CHECK(machine.run().status == 2);
    machine.unmap(port, 4);
    CHECK(count == -1);
    CHECK_THROWS_WITH(machine.restore(half), contains("only it has 0x40000000-0x40000003 counter"));
}

TEST_CASE("machines in different threads share nothing") {
    const Guest guest = exiting(R"(
        li s0, 0x20000000; li s1, 200000
        1: lw a0, 0(s0); add a0, a0, s2; sw a0, 0(s0); addi s1, s1, -1; bnez s1, 1b)");
    const MachineConfig config = MachineConfig::open("zone");
    const Firmware firmware = Firmware::open(guest.elf());
    std::array<int, 4> sums{};
    {
        std::array<std::jthread, 4> threads;
        for (size_t n = 0; n < sums.size(); ++n) {
            threads[n] = std::jthread{[&, n] {
                Machine machine{config};
                machine.load(firmware);
                machine.write_register("s2", n);
                sums[n] = machine.run().status;
            }};
        }
    }
    CHECK(sums == std::array{0, 200'000, 400'000, 600'000});
}

} // namespace pzsim::test
