// Succeeds if the firmware exits with 50, and if an error reaches the program as an exception.
#include <pzsim/pzsim.hpp>

int main(int count, char** arguments) {
    pzsim::Machine machine{pzsim::MachineConfig::open("zone")};
    machine.load(pzsim::Firmware::open(arguments[count - 1]));
    if (machine.run().status != 50) return 1;
    try {
        pzsim::MachineConfig::open("no-such-preset");
    } catch (const pzsim::Error&) {
        return 0;
    }
    return 2;
}
