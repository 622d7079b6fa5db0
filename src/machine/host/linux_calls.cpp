#include "machine/host/linux_calls.hpp"

#include "machine/system.hpp"

namespace pzsim {
namespace {

enum Call : uint64_t { LinuxRead = 63, LinuxWrite = 64, LinuxExit = 93, LinuxExitGroup = 94, LinuxBrk = 214 };

// As the guest numbers them, whatever the host does.
constexpr int64_t bad_descriptor = -9;
constexpr int64_t bad_address = -14;
constexpr int64_t no_such_call = -38;

} // namespace

int64_t LinuxCalls::call(uint64_t number, std::span<const uint64_t, 3> arguments) {
    const uint64_t first = arguments[0];
    const auto buffer = AddressRange::at(uint32_t(arguments[1]), uint32_t(arguments[2]));
    switch (number) {
    case LinuxRead:
        if (first != uint64_t(Stream::Input)) return bad_descriptor;
        return system_.is_open_ram(buffer) ? int64_t(system_.read_console(buffer)) : bad_address;
    case LinuxWrite:
        if (first != uint64_t(Stream::Output) && first != uint64_t(Stream::Error)) return bad_descriptor;
        if (!system_.is_open_ram(buffer)) return bad_address;
        system_.print(Stream(first), system_.text_at(buffer));
        return int64_t(buffer.size());
    case LinuxExit:
    case LinuxExitGroup: system_.exit(int(first)); return int64_t(first);
    case LinuxBrk:
        if (heap_.contains({first, first})) break_ = first;
        return int64_t(break_);
    default: return no_such_call;
    }
}

} // namespace pzsim
