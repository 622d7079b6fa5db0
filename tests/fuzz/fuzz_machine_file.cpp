// Any bytes, as a machine file, are refused with pzsim::Error or give a machine that runs.
#include <pzsim/pzsim.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <array>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    using namespace pzsim;
    static const int file = memfd_create("machine", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != ssize_t(size)) std::abort();
    try {
        const MachineConfig config = MachineConfig::open("/proc/self/fd/" + std::to_string(file));
        // auipc a0, 0; lw a1, 0(a0); mul a2, a1, a1; sw a2, 64(a0); bnez a0, -12
        static constexpr std::array<uint32_t, 5> loop{0x00000517, 0x00052583, 0x02b58633, 0x04c52023, 0xfe051ae3};
        Machine machine{config};
        machine.load(Firmware::from_bytes("loop", {reinterpret_cast<const uint8_t*>(loop.data()), sizeof loop},
                                          {.load_address = Address(*config.number("ram.base"))}));
        machine.run(1000);
    } catch (const Error&) {
    }
    return 0;
}
