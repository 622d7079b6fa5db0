// Lets one GDB on this host control a machine. See docs/debugging.md.
#pragma once

#include <pzsim/pzsim.hpp>

namespace pzsim {

// Stopping and stepping change no count. While it lives, run the machine only through it, and leave
// trace_instructions() to it.
class GdbServer {
public:
    // Listens on 127.0.0.1. With port 0 the system picks one.
    GdbServer(Machine& machine, uint16_t port);
    ~GdbServer();

    uint16_t port() const;
    // Serves GDB, or runs for at most `cycles` as GDB has asked. It returns SliceEnded within a fraction of a second
    // for as long as there is more to do. Throws Error if the connection drops or carries anything but GDB's packets.
    Stop run(uint64_t cycles = no_limit);
    // Whether GDB has ended the run, which run() gives as Reached.
    bool was_killed() const;

private:
    class Session;
    std::unique_ptr<Session> session_;
};

} // namespace pzsim
