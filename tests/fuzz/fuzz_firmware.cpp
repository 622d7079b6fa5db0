// Any bytes, as a firmware file, are refused with pzsim::Error or can be listed, drafted, loaded and run.
#include <pzsim/pzsim.hpp>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    using namespace pzsim;
    // Small, since a segment's zeroed tail may ask for all of a memory.
    static const MachineConfig config = MachineConfig::open(
        "zone", {"ram.size=2MiB", "memory.low.size=64KiB", "memory.flash.size=64KiB", "memory.sram.size=64KiB"});
    const bool is_raw = size > 0 && bytes[0] == 0x13;
    try {
        const Firmware firmware =
            Firmware::from_bytes("fuzz", {bytes, size}, is_raw ? Placement{.load_address = 0x8000'0000} : Placement{});
        firmware.draft_machine();
        Machine machine{config, Engine::Reference};
        machine.load(firmware);
        machine.run(200);
        machine.describe_state();
        machine.clues();
        firmware.disassemble(config, [](std::string_view) {});
    } catch (const Error&) {
    }
    return 0;
}
