// A core inside another program, with a device, shared memory, interrupts, a call and a checkpoint.
//
// usage: embed FIRMWARE
#include <pzsim/pzsim.hpp>

#include <iostream>

namespace {

constexpr unsigned external_line = 11;

void simulate(const pzsim::Firmware& firmware) {
    pzsim::Machine machine{pzsim::MachineConfig::open("zone")};
    machine.load(firmware);

    uint32_t sample = 0;
    const auto read_sensor = [&](pzsim::BusAccess& access) {
        access.value = sample;
        access.wait_states = 3;
        machine.set_interrupt(external_line, false);
    };
    machine.map_device({.name = "sensor", .base = 0x4000'0000, .size = 4, .access = read_sensor});
    uint32_t mailbox = 0;
    machine.map_memory(0x5000'0000, {reinterpret_cast<uint8_t*>(&mailbox), sizeof mailbox});

    machine.run_to(firmware.symbol("main").address); // by now the guest has a stack
    const pzsim::CallResult call = machine.call("scale", {7});
    std::cout << "scale(7) = " << uint32_t(call.value) << " in " << call.stop.cycles << " cycles\n";

    const pzsim::Checkpoint start = machine.checkpoint();
    for (const uint32_t step : {1, 10}) {
        machine.restore(start);
        sample = 0;
        while (machine.run().reason == pzsim::StopReason::Idle) {
            machine.advance(1000); // until the next sample is ready
            sample += step;
            machine.set_interrupt(external_line, true);
        }
        std::cout << "sum " << mailbox << ", with " << machine.counters().stalls.at("wait_state") << " wait states in "
                  << machine.cycles() << " cycles\n";
    }
}

} // namespace

int main(int count, char** arguments) {
    try {
        if (count != 2) throw pzsim::Error{"usage: embed FIRMWARE"};
        simulate(pzsim::Firmware::open(arguments[1]));
        return 0;
    } catch (const pzsim::Error& problem) {
        std::cerr << problem.what() << '\n';
        return 1;
    }
}
