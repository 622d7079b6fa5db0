// Runs and halts a machine as GDB's packets say.
#include "analysis/gdb/stop_points.hpp"
#include "api/gdb_inspection.hpp"

#include <pzsim/gdb_server.hpp>

namespace pzsim {
namespace {

using namespace gdb;

// Between two looks for Ctrl-C.
constexpr uint64_t slice_cycles = 4'000'000;
constexpr int wait_milliseconds = 100;

// GDB's own numbers.
enum Signal : unsigned { Interrupt = 2, Illegal = 4, Breakpoint = 5, Kill = 9, BadAddress = 11, Stopped = 17 };

std::string halted_by(Signal signal) {
    return fmt::format("S{:02x}", unsigned{signal});
}

std::string halted_by(const Point& watchpoint) {
    const char* const prefix = watchpoint.type == PointType::Read     ? "r"
                               : watchpoint.type == PointType::Access ? "a"
                                                                      : "";
    return fmt::format("T{:02x}{}watch:{:x};", unsigned{Breakpoint}, prefix, watchpoint.address);
}

Signal signal_for(StopReason reason, const CachedInstruction& instruction) {
    if (reason != StopReason::Fault) return Stopped;
    if (instruction.length == 0 || instruction.timing.access.bytes > 0 ||
        instruction.timing.flow != InstructionTiming::Flow::Onward)
        return BadAddress;
    const auto is_breakpoint = [](const ir::MicroOp& op) {
        return op.opcode == ir::Opcode::TrapIf && op.immediate == PZ_TRAP_BREAKPOINT;
    };
    return std::ranges::any_of(instruction.program, is_breakpoint) ? Breakpoint : Illegal;
}

} // namespace

class GdbServer::Session {
public:
    Session(Machine& machine, uint16_t port)
        : machine_(machine), system_(MachineAccess::parts_of(machine).system), connection_(port) {
        MachineAccess::parts_of(machine).follow_probes();
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() {
        if (state_ != State::Running) return;
        stop_running();
        try {
            end(fmt::format("X{:02x}", unsigned{Kill}));
        } catch (const Error&) { // GDB has gone already
        }
    }

    Stop run(uint64_t cycles) {
        if (state_ == State::Halted)
            if (const auto packet = connection_.receive(wait_milliseconds)) serve(*packet);
        switch (state_) {
        case State::Halted: return {StopReason::SliceEnded};
        case State::Running: return run_slice(cycles);
        case State::Killed: return {StopReason::Reached};
        default: return machine_.run(cycles);
        }
    }

    uint16_t port() const { return connection_.port(); }
    bool was_killed() const { return state_ == State::Killed; }

private:
    enum class State { Halted, Running, Gone, Killed };

    void serve(std::string_view packet) {
        if (packet == "\x03") return;
        if (packet.empty()) return connection_.send("");
        if (packet.starts_with("qRcmd,")) {
            print(inspection_.monitor(Fields{packet, 6}.bytes()));
            return connection_.send("OK");
        }
        if (packet == "QStartNoAckMode") {
            connection_.stop_acknowledging();
            return connection_.send("OK");
        }
        switch (packet.front()) {
        case '?': return connection_.send(last_halt_);
        case 'c':
        case 'C':
        case 's':
        case 'S': return resume(packet);
        case 'Z':
        case 'z': return connection_.send(change_point(packet));
        case 'D': points_.clear(); return end("OK");
        case 'k': state_ = State::Killed; return connection_.close();
        default: return connection_.send(inspection_.answer(packet));
        }
    }

    std::string change_point(std::string_view packet) {
        Fields fields{packet, 1};
        const Point point{PointType(fields.number(',')), fields.number(','), fields.number(';')};
        if (point.type > PointType::Access) return "";
        if (packet.front() == 'Z') return points_.insert(point) ? "OK" : "E1c";
        points_.erase(point);
        return "OK";
    }

    // A guest has no signals, so one that GDB passes on is dropped.
    void resume(std::string_view packet) {
        Fields fields{packet, 1};
        if (packet.front() == 'C' || packet.front() == 'S') fields.number(';');
        if (!fields.rest().empty()) machine_.set_pc(fields.number());
        state_ = State::Running;
        is_stepping_ = packet.front() == 's' || packet.front() == 'S';
        if (const auto watchpoint = points_.hit_by_next_instruction()) return halt(halted_by(*watchpoint));
        if (!is_stepping_) points_.arm();
        if (is_stepping_ || points_.has_watchpoints())
            machine_.trace_instructions([this](const InstructionRecord& record) { after(record); });
    }

    void after(const InstructionRecord& record) {
        std::optional<Point> watchpoint = points_.hit_by(record);
        // A breakpoint at the next instruction comes first.
        if (!watchpoint && !is_stepping_ && !system_.end) watchpoint = points_.hit_by_next_instruction();
        if (!watchpoint && !is_stepping_) return;
        coming_halt_ = watchpoint ? halted_by(*watchpoint) : halted_by(Breakpoint);
        system_.pause(StopReason::Reached);
    }

    Stop run_slice(uint64_t cycles) {
        if (const auto packet = connection_.receive(0)) {
            if (*packet != "\x03") throw malformed(*packet, "only Ctrl-C may come while the guest runs");
            halt(halted_by(Interrupt));
            return {StopReason::SliceEnded};
        }
        Stop stop = machine_.run(std::min(cycles, std::max(slice_cycles, machine_.cycles_to_wake())));
        if (stop.cycles > 0) was_in_trouble_ = false;
        if (stop.reason == StopReason::SliceEnded || (stop.reason == StopReason::CycleLimit && stop.cycles == cycles))
            return stop;
        if (stop.reason == StopReason::CycleLimit || halts_at(stop))
            return {StopReason::SliceEnded, 0, {}, stop.cycles};
        return stop;
    }

    // Tells GDB, and returns whether the session goes on.
    bool halts_at(const Stop& stop) {
        const std::string coming = coming_halt_;
        const bool is_at_breakpoint = stop_running();
        if (stop.reason == StopReason::Reached && (is_at_breakpoint || !system_.end)) {
            halt(coming.empty() ? halted_by(Breakpoint) : coming);
        } else if (stop.reason == StopReason::Reached || stop.reason == StopReason::Exit) {
            end(fmt::format("W{:02x}", uint8_t(stop.status)));
        } else if (const Signal signal = signal_for(stop.reason, system_.code.at(machine_.pc()));
                   std::exchange(was_in_trouble_, true)) {
            end(fmt::format("X{:02x}", unsigned{signal}));
        } else {
            print(fmt::format("pzsim: {}\n", stop.message));
            halt(halted_by(signal));
        }
        return state_ == State::Halted;
    }

    // Returns whether the machine has stopped at a breakpoint.
    bool stop_running() {
        system_.host.on_record = nullptr;
        if (!std::exchange(coming_halt_, "").empty()) system_.host.pause.reset();
        return points_.disarm();
    }

    void halt(std::string reply) {
        stop_running();
        state_ = State::Halted;
        connection_.send(last_halt_ = std::move(reply));
    }

    void end(std::string_view reply) {
        state_ = State::Gone;
        connection_.send(reply);
        connection_.close();
    }

    void print(std::string_view text) {
        constexpr size_t piece = 1000;
        for (size_t at = 0; at < text.size(); at += piece) connection_.send("O" + to_hex(text.substr(at, piece)));
    }

    Machine& machine_;
    System& system_;
    Connection connection_;
    Inspection inspection_{machine_};
    StopPoints points_{system_};
    State state_ = State::Halted;
    std::string last_halt_ = halted_by(Breakpoint);
    std::string coming_halt_; // once the machine has paused
    bool is_stepping_ = false;
    bool was_in_trouble_ = false; // at the last halt; if no cycle passes before the next, the run ends
};

GdbServer::GdbServer(Machine& machine, uint16_t port) : session_(std::make_unique<Session>(machine, port)) {}

GdbServer::~GdbServer() = default;

uint16_t GdbServer::port() const {
    return session_->port();
}

Stop GdbServer::run(uint64_t cycles) {
    return session_->run(cycles);
}

bool GdbServer::was_killed() const {
    return session_->was_killed();
}

} // namespace pzsim
