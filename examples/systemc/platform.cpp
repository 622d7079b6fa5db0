// A pzsim core on a SystemC board that has the RAM, a console and a timer.
//
// usage: platform FIRMWARE QUANTUM_NS
#include <pzsim/systemc.hpp>

#include <sys/mman.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <iostream>

using namespace sc_core;

namespace {

constexpr pzsim::Address ram_base = 0x8000'0000;
constexpr size_t ram_bytes = 128 << 20;
enum Register : pzsim::Address { Console = 0x4000'0000, AlarmInUs = 0x4000'0004, RevokeDmi = 0x4000'0008 };

class Board : public sc_module {
public:
    tlm_utils::simple_target_socket<Board> socket{"socket"};
    sc_signal<bool, SC_MANY_WRITERS> interrupt{"interrupt"};
    std::string printed;
    int dmi_grants = 0;

    SC_HAS_PROCESS(Board);
    explicit Board(const sc_module_name& name) : sc_module(name) {
        socket.register_b_transport(this, &Board::transport);
        socket.register_get_direct_mem_ptr(this, &Board::grant);
        SC_METHOD(ring);
        sensitive << alarm_;
        dont_initialize();
    }

private:
    void ring() { interrupt.write(true); }

    void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
        uint32_t value = 0;
        std::memcpy(&value, payload.get_data_ptr(), std::min(payload.get_data_length(), 4U));
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        switch (payload.is_write() ? payload.get_address() : 0) {
        case Console:
            printed += char(value);
            delay += sc_time{200, SC_NS};
            break;
        case AlarmInUs:
            interrupt.write(false);
            if (value != 0) alarm_.notify(delay + sc_time{double(value), SC_US});
            break;
        case RevokeDmi: socket->invalidate_direct_mem_ptr(0, UINT32_MAX); break;
        default: payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        }
    }

    bool grant(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
        if (payload.get_address() - ram_base >= ram_bytes) return false;
        dmi.set_dmi_ptr(static_cast<unsigned char*>(ram_));
        dmi.set_start_address(ram_base);
        dmi.set_end_address(ram_base + ram_bytes - 1);
        dmi.allow_read_write();
        ++dmi_grants;
        return true;
    }

    // Any memory would do, but translated code reaches shared pages directly.
    void* ram_ = mmap(nullptr, ram_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sc_event alarm_;
};

} // namespace

int sc_main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "usage: platform FIRMWARE QUANTUM_NS\n";
        return 2;
    }
    tlm::tlm_global_quantum::instance().set(sc_time{std::stod(arguments[2]), SC_NS});
    Board board{"board"};
    pzsim::SystemcCore core{
        "core", pzsim::MachineConfig::open("zone"), pzsim::Firmware::open(arguments[1]), {ram_base}};
    core.machine().unmap(ram_base, ram_bytes); // the board has this RAM
    core.socket.bind(board.socket);
    core.external_interrupt.bind(board.interrupt);
    sc_start();

    const uint64_t wait_states = core.machine().counters().stalls.at("wait_state");
    std::cout << board.printed << core.machine().cycles() << " cycles, " << wait_states << " of them wait states, in "
              << sc_time_stamp() << '\n';
    // At 50 MHz, each of the twelve letters takes ten cycles.
    const bool is_right = core.end() && core.end()->reason == pzsim::StopReason::Exit &&
                          board.printed == "five alarms\n" && wait_states == 120 && board.dmi_grants == 2 &&
                          sc_time_stamp() == core.period() * double(core.machine().cycles()) &&
                          sc_time_stamp() > sc_time{5, SC_MS} && sc_time_stamp() < sc_time{5.2, SC_MS};
    return is_right ? 0 : 1;
}
