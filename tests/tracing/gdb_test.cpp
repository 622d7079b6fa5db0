// GDB itself debugs RV32. Debian has none for the other cores, so a small client speaks its protocol to all three.
#include "cli/guests.hpp"
#include "tracing/program.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

#include <future>
#include <numeric>
#include <thread>

namespace pzsim::test {
namespace {

using Json = nlohmann::json;
using Lines = std::vector<std::string>;

// `pzsim run --gdb` in the background, on a port that the system picks.
class Server : ScratchFolder {
public:
    explicit Server(const std::string& elf, const Lines& flags = {}) {
        Lines command{"sh",
                      "-c",
                      R"(exec "$@" 2>"$0")",
                      write("errors", ""),
                      "timeout",
                      "60",
                      PZSIM_PROGRAM,
                      "run",
                      elf,
                      "--gdb",
                      "0",
                      "--json",
                      "-"};
        command.insert(command.end(), flags.begin(), flags.end());
        finished_ = std::async(std::launch::async, [command] { return run_program(command); });
        while (!errors().ends_with('\n') &&
               finished_.wait_for(std::chrono::milliseconds{5}) != std::future_status::ready) {
        }
        REQUIRE_THAT(errors(), contains("waiting for GDB"));
        port = uint16_t(std::stoi(errors().substr(errors().rfind(':') + 1)));
    }

    Finished end() {
        Finished finished = finished_.get();
        finished.errors = errors();
        return finished;
    }

    uint16_t port = 0;

private:
    std::string errors() const { return read_file(path("errors")); }

    std::future<Finished> finished_;
};

// Checks that GDB prints the phrases in this order.
void check_session(const Server& server, const std::string& elf, const Lines& commands, const Lines& phrases) {
    Lines command{"sh",
                  "-c",
                  R"(exec "$@" 2>&1)",
                  "sh",
                  "gdb-multiarch",
                  "-nx",
                  "-batch",
                  "-iex",
                  "set debuginfod enabled off",
                  elf,
                  "-ex",
                  fmt::format("target remote 127.0.0.1:{}", server.port)};
    for (const std::string& line : commands) command.insert(command.end(), {"-ex", line});
    const std::string output = run_program(command).output;
    CAPTURE(output);
    size_t at = 0;
    for (const std::string& phrase : phrases) {
        CAPTURE(phrase);
        REQUIRE((at = output.find(phrase, at)) != std::string::npos);
    }
}

class Client {
public:
    explicit Client(const Server& server) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        const sockaddr_in address{AF_INET, htons(server.port), {htonl(INADDR_LOOPBACK)}, {}};
        REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    }
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client() { close(socket_); }

    static std::string framed(const std::string& packet) {
        return fmt::format("${}#{:02x}", packet, uint8_t(std::accumulate(packet.begin(), packet.end(), 0)));
    }
    void write(const std::string& bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }
    std::string receive() const {
        std::string frame;
        for (char letter = 0;
             (frame.size() < 3 || frame[frame.size() - 3] != '#') && recv(socket_, &letter, 1, 0) == 1;)
            if (letter == '$' || !frame.empty()) frame += letter;
        REQUIRE(frame.size() >= 4);
        std::string packet = frame.substr(1, frame.size() - 4);
        CHECK(framed(packet) == frame);
        return packet;
    }
    std::string ask(const std::string& packet) const {
        write(framed(packet));
        return receive();
    }

private:
    int socket_;
};

TEST_CASE("GDB loads, breaks, steps and watches, and no count changes") {
    const Program program{"zone"};
    const Json plain = program.plain_run();
    const Json to_branch = Json::parse(run_pzsim({"run", program.elf(), "--stop-at", "branch", "--json", "-"}).output);
    Server server{program.elf(),
                  {"--measure", "branch", "--engine",
                   GENERATE(std::string{"reference"}, default_engine() == Engine::Jit ? "jit" : "reference")}};
    check_session(server, program.elf(),
                  {"load",           "break *branch", "continue",    "monitor cycles", "stepi",
                   "monitor cycles", "delete",        "hbreak leaf", "continue",       "backtrace",
                   "finish",         "delete",        "watch total", "continue",       "x/i $pc - 4",
                   "delete",         "rwatch rounds", "continue",    "delete",         "awatch spare",
                   "continue",       "delete",        "next",        "x/x 0",          "continue"},
                  {"Loading section .text",
                   "Breakpoint 1, branch (n=", fmt::format("cycles {0} (+{0})", to_branch["cycles"].get<int>()),
                   fmt::format("instructions {} (+1)", to_branch["instructions"].get<int>() + 1),
                   "Breakpoint 2, leaf (n=", "in branch (n=", "in main ()",
                   "Old value = 287453952\nNew value = 287453953", "sw\t", "Value = 3", "Old value = 0\nNew value = 1",
                   "Cannot access memory at address 0x0", "exited with code 05"});
    const Finished finished = server.end();
    CHECK(finished.status == 5);
    for (const char* count : {"cycles", "instructions", "stalls", "regions"})
        CHECK(Json::parse(finished.output)[count] == plain[count]);
}

TEST_CASE("GDB changes memory and registers, calls functions, interrupts, and starts again") {
    const Program program{"zone"};
    Server server{program.elf()};
    check_session(server, program.elf(),
                  {"break main", "continue", "call leaf(16)", "print/x total", "set var rounds = -1",
                   "shell (sleep 0.3; kill -INT $PPID) &", "continue", "print spare > 100", "monitor reset", "load",
                   "continue", "print rounds", "set var rounds = 4", "detach"},
                  {"$1 = 0x11223310", "SIGINT", "$2 = 1", "Breakpoint 1, main", "$3 = 3", "detached"});
    CHECK(server.end().status == 9);
}

TEST_CASE("GDB reads and writes the zone's registers") {
    // cr_load cr1; cr_add cr2, cr1, cr3; cr_store cr2
    const Guest guest =
        Guest::assembly("la t0, data; .insn r 0x0b, 0, 0, x1, t0, x0; loaded: .insn r 0x0b, 2, 0, x2, x1, x3\n"
                        ".insn r 0x0b, 1, 0, x0, t0, x2; nop; j _start; .data; data: .word 1, 2, 3, 4");
    Server server{guest.elf()};
    check_session(server, guest.elf(),
                  {"break *loaded", "continue", "print/x $cr1", "set $cr3 = 0x10", "watch *((int*)&data)", "continue",
                   "x/4wx &data", "print $carry", "monitor registers", "kill"},
                  {"$1 = 0x4000000030000000200000001", "0x00000011\t0x00000002\t0x00000003\t0x00000004", "$2 = 0",
                   "cr2            0x00000004000000030000000200000011", "killed"});
    const Finished finished = server.end();
    CHECK(finished.status == 0);
    CHECK(Json::parse(finished.output)["exit"]["reason"] == "killed");
}

TEST_CASE("a fault halts the guest for GDB, and a limit ends it") {
    const Guest guest = Guest::assembly("ebreak; second: lw t0, 0(zero); third: addi t0, t0, 1; j third");
    Server faulting{guest.elf()};
    check_session(
        faulting, guest.elf(), {"continue", "jump *second", "continue"},
        {"received signal SIGTRAP", "the guest faulted", "received signal SIGSEGV", "terminated with signal SIGSEGV"});
    CHECK(faulting.end().status == 126);
    Server limited{guest.elf(), {"--max-cycles", "1000"}};
    check_session(limited, guest.elf(), {"jump *third"}, {"terminated with signal SIGKILL"});
    CHECK(limited.end().status == 124);
}

TEST_CASE("each core answers in the layout and the byte order that its GDB expects") {
    struct Layout {
        const char* machine;
        size_t registers, pc, argument;
        bool is_big_endian;
    };
    const Layout core = GENERATE(Layout{"zone", 33, 32, 10, false}, Layout{"zone-xtensa", 50, 16, 2, false},
                                 Layout{"sir10us", 35, 33, 3, true});
    CAPTURE(core.machine);
    const auto word = [&](uint32_t value) {
        return fmt::format("{:08x}", core.is_big_endian ? value : __builtin_bswap32(value));
    };
    const Program program{core.machine};
    const Address leaf = program.address("leaf"), total = program.address("total");
    Server server{program.elf()};
    {
        const Client client{server};
        CHECK(client.ask("vMustReplyEmpty").empty());
        CHECK(client.ask(fmt::format("Z0,{:x},2", leaf)) == "OK");
        CHECK(client.ask("c") == "S05");
        const std::string registers = client.ask("g");
        CHECK(registers.size() == 8 * core.registers);
        CHECK(registers.substr(8 * core.pc, 8) == word(leaf));
        CHECK(client.ask(fmt::format("P{:x}={}", core.argument, word(0x100))) == "OK");
        CHECK(client.ask(fmt::format("z0,{:x},2", leaf)) == "OK");

        // It halts before the store.
        CHECK(client.ask(fmt::format("Z2,{:x},1", total + 2)) == "OK");
        CHECK(client.ask("c") == fmt::format("T05watch:{:x};", total + 2));
        CHECK(client.ask(fmt::format("m{:x},4", total)) == word(0x11223300));
        CHECK(client.ask(fmt::format("z2,{:x},1", total + 2)) == "OK");
        CHECK(client.ask("s") == "S05");
        CHECK(client.ask(fmt::format("m{:x},4", total)) == word(0x11223400));
        CHECK(client.ask("p999") == "E16");
        CHECK(client.ask("Mfffffffe,4:00000000") == "E0e");

        std::string reply = "S05";
        while (reply == "S05") reply = client.ask("s");
        CHECK(reply == "W05");
    }
    CHECK(Json::parse(server.end().output)["cycles"] == program.plain_run()["cycles"]);
}

TEST_CASE("a breakpoint holds in translated code, and at the start of a trap handler") {
    const Guest guest = Guest::assembly("la t0, handler; csrw mtvec, t0; li t1, -1; loop: addi t1, t1, -1\n"
                                        "hot: nop; bnez t1, loop; ebreak; .balign 4; handler: j handler");
    const Firmware firmware = Firmware::open(guest.elf());
    Server server{guest.elf()};
    const Client client{server};
    const auto run_to = [&](const std::string& symbol) {
        const Address address = firmware.symbol(symbol).address;
        CHECK(client.ask(fmt::format("Z0,{:x},2", address)) == "OK");
        CHECK(client.ask("c") == "S05");
        CHECK(client.ask("p20") == fmt::format("{:08x}", __builtin_bswap32(address)));
        CHECK(client.ask(fmt::format("z0,{:x},2", address)) == "OK");
    };
    client.write(Client::framed("c"));
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    client.write("\x03");
    CHECK(client.receive() == "S02");
    run_to("hot");
    CHECK(client.ask("P6=00000100") == "OK");
    run_to("handler");
    client.write(Client::framed("k"));
    CHECK(server.end().status == 0);
}

TEST_CASE("a malformed packet or a dropped connection ends the run with a message") {
    const Guest guest = Guest::assembly("1: addi t0, t0, 1; j 1b");
    const auto [bytes, phrase] = GENERATE(table<std::string, std::string>({
        {"$g#00", "checksum"},
        {"GET / HTTP/1.1\r\n", "does not start with '$'"},
        {"$" + std::string(20'000, 'a'), "too long"},
        {Client::framed("m8000zzzz,4"), "number in hex"},
        {Client::framed("Z0"), "number in hex"},
        {Client::framed("M80000000,4:00"), "another length"},
        {Client::framed("P1=123"), "pairs of hex digits"},
        {Client::framed("c") + Client::framed("g"), "only Ctrl-C"},
        {"$m8000", "has dropped"},
        {Client::framed("c"), "has dropped"},
    }));
    Server server{guest.elf()};
    std::optional<Client> client{server};
    client->write(bytes);
    if (phrase == "has dropped") client.reset();
    const Finished finished = server.end();
    CHECK(finished.status == 125);
    CHECK_THAT(finished.errors, contains(phrase));
}

TEST_CASE("the server listens on the loopback address alone, and says if its port is taken") {
    const Guest guest = hello();
    Server server{guest.elf()};
    CHECK_THAT(read_file("/proc/net/tcp"), contains(fmt::format(" 0100007F:{:04X} 00000000:0000 0A", server.port)));
    check_refused({"run", guest.elf(), "--gdb", std::to_string(server.port)}, {"give another port"});
    check_refused({"run", guest.elf(), "--gdb", "65536"}, {"from 0 to 65535"});
    CHECK(Client{server}.ask("D") == "OK");
    CHECK(server.end().status == 7);
}

} // namespace
} // namespace pzsim::test
